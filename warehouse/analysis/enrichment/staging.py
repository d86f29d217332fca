"""Stages the tables that every test reads: the lists, the background and the terms' genes."""

from collections.abc import Mapping

from duckdb import DuckDBPyConnection

from gowh.warehouse.analysis.enrichment.matching import MatchedStudy, match_as_text
from gowh.warehouse.analysis.enrichment.settings import DEFAULT_MIN_SCORE, EnrichSettings
from gowh.warehouse.catalog.gene_lookup import (
    match_gene_list,
)
from gowh.warehouse.errors import StateError
from gowh.warehouse.log import log
from gowh.warehouse.sources.gene_sets import GeneSet
from gowh.warehouse.store.steps import run_step


def _list_members(study: MatchedStudy) -> dict[str, str]:
    pairs = [(name, gene_id) for name, genes in study.gene_lists.items() for gene_id in genes]
    return {
        "list_names": "\n".join(name for name, _ in pairs),
        "gene_ids": "\n".join(gene_id for _, gene_id in pairs),
    }


def stage_terms(
    con: DuckDBPyConnection, study: MatchedStudy, settings: EnrichSettings, as_of: str
) -> float | None:
    """Stage GO's terms, and return the score from which predictions count as annotations."""
    min_score = None if settings.snapshot else _choose_min_score(con, study.taxon_id, settings)
    run_step(
        con,
        "enrich/stage_terms",
        **_list_members(study),
        background_ids="\n".join(study.background) or None,
        taxon_id=study.taxon_id,
        evidence=settings.evidence,
        as_of=as_of,
        min_score=min_score,
        aspects=list(settings.aspects),
    )
    return min_score


def stage_gene_sets(
    con: DuckDBPyConnection, study: MatchedStudy, gene_sets: Mapping[str, GeneSet], as_of: str
) -> None:
    """Stage a GMT file's sets. The default background is the genes that are in any set."""
    texts = list(dict.fromkeys(text for _, members in gene_sets.values() for text in members))
    if study.taxon_id is None:
        matches = list(map(match_as_text, texts))
    else:
        matches = match_gene_list(con, {"gene": texts}, str(study.taxon_id), as_of)
    gene_by_text = {match["wanted"]: match["locus_id"] for match in matches if match["locus_id"]}
    background = study.background or {m["locus_id"]: m for m in matches if m["locus_id"]}
    if not study.background:
        log.warning(
            f"The background is the {len(background):,} genes of the sets (--background), which "
            f"has {len(study.genes.keys() & background):,} of the {len(study.genes):,} listed."
        )
    run_step(
        con,
        "enrich/stage_gene_sets",
        **_list_members(study),
        background_ids="\n".join(background),
        symbols="\n".join(gene["symbol"] for gene in background.values()),
        set_ids="\n".join(gene_sets),
        set_names="\n".join(name for name, _ in gene_sets.values()),
        members="\n".join(
            "\t".join(filter(None, map(gene_by_text.get, members)))
            for _, members in gene_sets.values()
        ),
    )


def _choose_min_score(
    con: DuckDBPyConnection, taxon_id: int | None, settings: EnrichSettings
) -> float | None:
    """Return the score from which predictions count as annotations, and state it."""
    [(species, uses_predictions, is_current)] = run_step(
        con, "enrich/select_prediction_status", taxon_id=taxon_id
    ).values
    if not (min_score := settings.min_score or (DEFAULT_MIN_SCORE if uses_predictions else None)):
        return None
    if is_current is None:
        raise StateError(f"{species} has no predictions. Run `gowh predict --species {species}`.")
    if not is_current:
        log.warning("The predictions were made from older data. Run `gowh predict` to renew them.")
    log.warning(
        f"Predictions with a score of at least {min_score} count as annotations (--min-score). "
        "predicted_count is the number of listed genes that have the term only by prediction."
    )
    return min_score
