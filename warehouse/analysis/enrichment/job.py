"""Runs an enrichment: reads the study, tests it, and groups and annotates the terms."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice
from operator import itemgetter

from duckdb import DuckDBPyConnection

from gowh.warehouse.analysis.enrichment import staging
from gowh.warehouse.analysis.enrichment.list_tests import run_elim, run_fisher
from gowh.warehouse.analysis.enrichment.matching import MatchedStudy, match_study, select_genes
from gowh.warehouse.analysis.enrichment.representatives import Term, assign_representatives
from gowh.warehouse.analysis.enrichment.settings import EnrichSettings
from gowh.warehouse.analysis.enrichment.study import read_study
from gowh.warehouse.catalog import names
from gowh.warehouse.catalog.gene_lookup import GeneMatch
from gowh.warehouse.errors import InvalidOptionError, StateError, format_truncated_list
from gowh.warehouse.log import log
from gowh.warehouse.sources.gene_sets import read_gene_sets
from gowh.warehouse.store.steps import Rows, fetch_column, run_step
lazy from gowh.warehouse.analysis.enrichment.ranked_test import Ranking, run_ranked_test

TERM_COLUMNS = ("term_id", "name", "aspect", "p_value", "fdr")
LIST_COLUMNS = (
    *("fold_enrichment", "study_count", "study_size", "background_count", "background_size"),
    "genes",
)
RANKING_COLUMNS = (
    *("enrichment_score", "normalised_score", "study_count", "background_count"),
    *("background_size", "leading_edge"),
)
GROUP_COLUMNS = ("list_name", "representative_term_id", "represented_count", "weak_support")

# @dataclass looks its annotations up, which would import Numba; an alias defers that.
type Rankings = dict[str, Ranking]


@dataclass
class Enrichment:
    """`terms` are ordered by list, and then by P-value."""

    settings: EnrichSettings
    study: MatchedStudy
    as_of: str
    method: str
    # The sentence that says how the lists were derived from a table.
    selection: str | None
    min_score: float | None = None
    size_range: tuple[int | None, int | None] = (None, None)
    terms: list[Term] = field(default_factory=list)
    rankings: Rankings = field(default_factory=dict)

    @property
    def columns(self) -> list[str]:
        return [
            *TERM_COLUMNS,
            *(RANKING_COLUMNS if self.method == "gsea" else LIST_COLUMNS),
            "unmatched_count",
            *(["predicted_count"] if self.min_score else []),
            *GROUP_COLUMNS,
        ]

    def select_terms(
        self, max_fdr: float, top: int | None, only_representatives: bool
    ) -> list[Term]:
        """Return up to `top` terms of each list."""
        terms = (
            term
            for term in self.terms
            if term["fdr"] <= max_fdr and (term["represented_count"] or not only_representatives)
        )
        lists = groupby(terms, itemgetter("list_name"))
        return [term for _, list_terms in lists for term in islice(list_terms, top)]

    def tabulate_terms(self) -> Rows:
        """Return the rows that the options ask for."""
        settings, columns = self.settings, self.columns
        terms = self.select_terms(settings.fdr, settings.top, settings.show == "representatives")
        if not any(term["fdr"] <= settings.max_fdr for term in self.terms):
            log.warning(
                f"None of the {len(self.terms):,} terms has an fdr of {settings.max_fdr} or less."
            )
        return Rows(columns, list(map(itemgetter(*columns), terms)))


def compute_enrichment(con: DuckDBPyConnection, settings: EnrichSettings) -> Enrichment | Rows:
    """Return rows for `--show ids` and `--compare`, which have columns of their own."""
    study = read_study(settings)
    gene_sets = read_gene_sets(settings.gene_sets) if settings.gene_sets else None
    method = settings.method or ("fisher" if study.scores is None else "gsea")
    _check_ranking_options(settings, method)
    as_of = names.find_snapshot(con, settings.snapshot) if settings.snapshot else names.PRESENT
    names.check_evidence_set(con, settings.evidence)
    if study.description:
        log.warning(study.description)
    matched = match_study(con, study, settings, as_of, gene_sets)
    if settings.show == "ids":
        return _tabulate_matches(
            {"study": matched.entries, "background": matched.background_entries}
        )
    select_genes(con, matched, as_of, is_go=not gene_sets and method != "gsea")
    if method == "gsea":
        matched.background = matched.genes
    _describe_lists(matched, is_background_derived=settings.background is None)
    if settings.compare:
        return _compare_snapshots(con, matched, settings, as_of)
    result = Enrichment(settings, matched, as_of, method, study.description)
    if gene_sets:
        staging.stage_gene_sets(con, matched, gene_sets, as_of)
    else:
        result.min_score = staging.stage_terms(con, matched, settings, as_of)
    _test_terms(con, result)
    if not gene_sets:
        _flag_weak_support(con, result)
    return result


def _check_ranking_options(settings: EnrichSettings, method: str) -> None:
    if method != "gsea" and settings.plot_term:
        raise InvalidOptionError("--plot-term requires a ranking. Use --method gsea or --rank.")
    list_options = ("background", "compare", "max_p", "min_log_fold_change", "direction")
    for name in list_options if method == "gsea" else ():
        if getattr(settings, name) is not None:
            raise InvalidOptionError(
                f"{settings.options[name].label} is for lists of hits, and gsea tests a whole "
                "ranking. Omit it, or use --method fisher."
            )


def _describe_lists(study: MatchedStudy, is_background_derived: bool) -> None:
    if list(study.lists) != [""]:
        sizes = [f"{name} ({len(study.gene_lists[name]):,})" for name in study.lists]
        log.warning(f"The lists, with their matched genes: {format_truncated_list(sizes)}.")
    if study.has_background and is_background_derived:
        log.warning(
            f"The background is the table's {len(study.background):,} tested genes (--background)."
        )


def _test_terms(con: DuckDBPyConnection, result: Enrichment) -> None:
    settings, study = result.settings, result.study
    result.size_range = settings.min_size, settings.max_size
    if result.method == "gsea":
        terms, result.rankings, result.size_range = run_ranked_test(con, study, settings)
    elif result.method == "elim":
        terms = run_elim(con, study, settings, result.as_of)
    else:
        terms = run_fisher(con, study, settings)
    if not terms:
        raise StateError(_explain_empty_result(result))
    terms_by_list: dict[str, list[Term]] = {name: [] for name in study.lists}
    for term in terms:
        terms_by_list[term["list_name"]].append(term)
    for name, list_terms in terms_by_list.items():
        list_terms.sort(key=itemgetter("p_value"))
        assign_representatives(list_terms, settings.max_fdr)
        shared_values = {
            "list_name": name or None,
            "unmatched_count": study.count_unmatched(name),
            "weak_support": None,
        }
        for term in list_terms:
            term.update(shared_values, aspect=term["aspect"] or None)
        result.terms += list_terms


def _explain_empty_result(result: Enrichment) -> str:
    settings, (min_size, max_size) = result.settings, result.size_range
    source = f"a term in {', '.join(settings.aspects)} under evidence '{settings.evidence}'"
    if settings.gene_sets:
        source = f"a set in {settings.gene_sets.name}"
    if result.min_score:
        source += f" or a score of {result.min_score}"
    if min_size or max_size:
        source += f", among those of {min_size or 1} to {max_size or 'all'} background genes"
    return f"No gene of the list has {source}."


def _flag_weak_support(con: DuckDBPyConnection, result: Enrichment) -> None:
    terms = [term for term in result.terms if term["gene_ids"]]
    for index, warning in run_step(
        con,
        "enrich/select_support",
        term_ids="\n".join(term["term_id"] for term in terms),
        gene_ids="\n".join("\t".join(term["gene_ids"]) for term in terms),
        taxon_id=result.study.taxon_id,
        evidence=result.settings.evidence,
        as_of=result.as_of,
    ).values:
        terms[index]["weak_support"] = warning


def _compare_snapshots(
    con: DuckDBPyConnection, study: MatchedStudy, settings: EnrichSettings, as_of: str
) -> Rows:
    old = names.find_snapshot(con, str(settings.compare))
    if [study.taxon_id] != fetch_column(con, "SELECT taxon_id FROM snapshots_at(?)", old):
        raise InvalidOptionError(f"--compare {old} is of another species than the list.")
    rows: list[Sequence[object]] = []
    for name in study.lists:
        if not (genes := study.gene_lists[name].keys() & (study.background or study.genes)):
            continue
        changes = run_step(
            con,
            "enrich/select_changes",
            genes="\n".join(genes),
            background="\n".join(study.background) or "*",
            old=old,
            as_of=as_of,
            evidence=settings.evidence,
            min_size=settings.min_size,
            max_size=settings.max_size,
            max_fdr=settings.max_fdr,
            aspects=list(settings.aspects),
        )
        rows += [(*row, name or None) for row in changes.values[: settings.top]]
    return Rows([*changes.columns, "list_name"], rows)


def _tabulate_matches(lists: dict[str, list[GeneMatch]]) -> Rows:
    columns = ["wanted", "outcome", "gene_id", "symbol", "matched_by"]
    return Rows(
        ["list", *columns, "candidates"],
        [
            (
                name,
                *(entry[column] for column in columns),
                ", ".join(entry["candidates"] or ()) or None,
            )
            for name, entries in lists.items()
            for entry in entries
        ],
    )
