"""Lists the known and the suggested terms of one gene."""

from pathlib import Path

from duckdb import DuckDBPyConnection

from gowh.warehouse.catalog.gene_lookup import GeneMatch, find_gene
from gowh.warehouse.errors import format_truncated_list
from gowh.warehouse.genes.score_kind import ScoreKind
from gowh.warehouse.genes.settings import GeneSettings
from gowh.warehouse.log import log
from gowh.warehouse.store.database import open_read_only
from gowh.warehouse.store.steps import Rows, fetch_column, run_step

OUTDATED_WARNING = "The suggestions were made from older data. Run `gowh predict` to renew them."
LINK_QUERY = "FROM internal.gene_link WHERE (taxon_id, gene_id) = (?, ?) LIMIT 1"
SCORE_KIND_NOTES = {
    ScoreKind.FOUR_YEAR: "is the estimated chance of experimental evidence within four years",
    ScoreKind.TRANSFER: "is the probability that experiments would give the gene this term, if it "
    "were studied like a gene of a model organism",
    ScoreKind.MASKED_TERM: "is not the probability of experimental evidence, of which the species "
    "has too little; it is the probability that such a term was a hidden annotation of the gene",
    ScoreKind.UNCALIBRATED: "only ranks the predictions; it is not a probability",
}


def describe_gene(database: Path, settings: GeneSettings) -> Rows:
    with open_read_only(database) as con:
        gene = find_gene(con, settings.symbol_or_id, settings.species)
        run_step(con, "genes/stage_top_suggestions", top=settings.top, **gene)
        rows = run_step(con, "genes/select_gene_terms", **gene)
        query = "SELECT gene_id FROM gene WHERE (taxon_id, locus_id) = (?, ?) ORDER BY 1"
        accessions = fetch_column(con, query, gene["taxon_id"], gene["locus_id"])
        if other_accessions := [name for name in accessions if name != gene["gene_id"]]:
            log.warning(
                f"These are the terms of {gene['gene_id']} and the other accessions of "
                f"{gene['symbol']}. The others: {format_truncated_list(other_accessions)}."
            )
        statuses = {row["status"] for row in rows.to_records()}
        if warning := explain_missing_results(con, gene, statuses):
            log.warning(warning)
        if warning := explain_score_kinds(rows):
            log.warning(warning)
        return rows


def explain_missing_results(
    con: DuckDBPyConnection, gene: GeneMatch, statuses: set[str]
) -> str | None:
    """Return why `gene`, whose rows have `statuses`, lacks known terms or current suggestions."""
    query = "SELECT is_current FROM suggesting_run WHERE taxon_id = ?"
    are_current = fetch_column(con, query, gene["taxon_id"])
    query = "SELECT row_count FROM gene WHERE (taxon_id, gene_id) = (?, ?)"
    [row_count] = fetch_column(con, query, gene["taxon_id"], gene["gene_id"])
    if row_count and statuses <= {"suggested"}:
        return f"Nothing is known about {gene['gene_id']}: it has only ND rows."
    if gene["object_class"] != "protein-coding":
        return f"Only protein-coding genes get suggestions; its class is {gene['object_class']}."
    if not are_current:
        return f"There are no suggestions for {gene['species']} yet. Run `gowh predict`."
    if not all(are_current):
        return OUTDATED_WARNING
    if not (statuses or fetch_column(con, LINK_QUERY, gene["taxon_id"], gene["locus_id"])):
        return f"{gene['symbol']} has no annotation, and no homologue with one in a loaded species."
    if "suggested" not in statuses:
        return f"{gene['symbol']} has no informative suggestion: no specific term is likely enough."
    return None


def explain_score_kinds(rows: Rows, *, with_four_year: bool = False) -> str | None:
    """Return what the scores of `rows` are. Four-year probabilities need `with_four_year`."""
    kinds_and_aspects = dict.fromkeys(
        (row["score_kind"], row["aspect"]) for row in rows.to_records()
    )
    aspects_by_kind = {
        kind: [aspect for row_kind, aspect in kinds_and_aspects if row_kind == kind]
        for kind in SCORE_KIND_NOTES
        if with_four_year or kind != ScoreKind.FOUR_YEAR
    }
    notes = [
        f"In {', '.join(aspects)}, a score {SCORE_KIND_NOTES[kind]}."
        for kind, aspects in aspects_by_kind.items()
        if aspects
    ]
    return " ".join(notes) or None
