"""Tests lists of hits: Fisher's test, which SQL computes, and `elim`, which refines its counts."""

from itertools import groupby
from operator import itemgetter

from duckdb import DuckDBPyConnection

from gowh.warehouse.analysis.enrichment.matching import MatchedStudy
from gowh.warehouse.analysis.enrichment.representatives import GROUPED_TERM_COUNT, Term
from gowh.warehouse.analysis.enrichment.settings import EnrichSettings
from gowh.warehouse.errors import InvalidDataError
from gowh.warehouse.store.steps import run_step
lazy from gowh.warehouse.analysis.enrichment.gene_set_matrix import (
    PREDICTED,
    GeneSetMatrix,
    load_gene_set_matrix,
)
lazy from gowh.warehouse.kernels.significance import adjust_p_values, compute_upper_tail

# A study set above this fraction of a default background of at least this size is rejected,
# because it is probably the list of all tested genes.
MAX_STUDY_FRACTION, MIN_BACKGROUND_SIZE = 0.75, 1000
ELIM_CUTOFF = 0.01


def run_fisher(
    con: DuckDBPyConnection, study: MatchedStudy, settings: EnrichSettings, max_fdr: float = 0
) -> list[Term]:
    """The terms up to `max_fdr` have their `gene_ids`, as do the significant and the first."""
    terms = run_step(
        con,
        "enrich/select_counts",
        has_background=study.has_background,
        min_size=settings.min_size,
        max_size=settings.max_size,
        max_fdr=max(max_fdr, settings.max_fdr),
        grouped_count=GROUPED_TERM_COUNT,
    ).to_records()
    if terms and not study.has_background:
        _check_study_fraction(max(terms, key=itemgetter("study_size")))
    return terms


def _check_study_fraction(term: Term) -> None:
    study_size, background_size = term["study_size"], term["background_size"]
    if background_size >= MIN_BACKGROUND_SIZE and study_size > MAX_STUDY_FRACTION * background_size:
        raise InvalidDataError(
            f"The list has {study_size:,} of the {background_size:,} genes with a "
            f"{term['aspect'] or 'tested'} term, so it looks like all the tested genes. Keep only "
            "the hits, and give this list as --background."
        )


def run_elim(
    con: DuckDBPyConnection, study: MatchedStudy, settings: EnrichSettings, as_of: str
) -> list[Term]:
    """Remove the genes of each term below ELIM_CUTOFF from its ancestors (Alexa et al., 2006)."""
    terms = run_fisher(con, study, settings, max_fdr=1)
    sizes = {"min_size": settings.min_size, "max_size": settings.max_size}
    matrix = load_gene_set_matrix(con, **sizes)
    rows = run_step(con, "enrich/select_ancestors", as_of=as_of, **sizes).values
    ancestors = {term_id: ancestor_ids or [] for term_id, ancestor_ids in rows}
    for _, list_terms in groupby(terms, itemgetter("list_name")):
        terms_by_id = {term["term_id"]: term for term in list_terms}
        _eliminate_genes(terms_by_id, ancestors, matrix)
        for aspect in settings.aspects:
            if tested := [term for term in terms_by_id.values() if term["aspect"] == aspect]:
                fdrs = adjust_p_values([t["p_value"] for t in tested], tested[0]["test_count"])
                for term, fdr in zip(tested, fdrs.tolist(), strict=True):
                    term["fdr"] = fdr
    return sorted(terms, key=itemgetter("p_value", "term_id"))


def _eliminate_genes(
    terms: dict[str, Term], ancestors: dict[str, list[str]], matrix: GeneSetMatrix
) -> None:
    """Update `terms` in place. `ancestors` has descendants before their ancestors."""
    gene_ids, symbols = matrix.genes["gene_id"].tolist(), matrix.genes["symbol"].tolist()
    indices = {gene_id: index for index, gene_id in enumerate(gene_ids)}
    rows = {term_id: row for row, term_id in enumerate(matrix.terms["term_id"].tolist())}
    indptr, removed_genes = matrix.members.indptr, dict[str, set[int]]()
    for term_id in filter(terms.__contains__, ancestors):
        term, removed = terms[term_id], removed_genes.pop(term_id, set())
        if not removed and term["p_value"] >= ELIM_CUTOFF:
            continue
        cells = slice(indptr[rows[term_id]], indptr[rows[term_id] + 1])
        genes = matrix.members.indices[cells].tolist()
        if removed:
            kinds = dict(zip(genes, matrix.members.data[cells].tolist(), strict=True))
            listed = sorted({indices[gene_id] for gene_id in term["gene_ids"]} - removed)
            count, size = len(listed), len(genes) - len(removed)
            totals = term["study_size"], term["background_size"]
            term.update(
                study_count=count,
                background_count=size,
                p_value=compute_upper_tail(count, size, *totals),
                fold_enrichment=count / totals[0] / (size / totals[1]) if count else 0.0,
                gene_ids=[gene_ids[gene] for gene in listed],
                genes=", ".join(sorted(symbols[gene] for gene in listed)),
                predicted_count=sum(kinds[gene] == PREDICTED for gene in listed),
            )
        if term["p_value"] < ELIM_CUTOFF:
            for ancestor_id in ancestors[term_id]:
                removed_genes.setdefault(ancestor_id, set()).update(genes)
