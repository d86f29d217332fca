"""Lists the genes most likely to gain a term, or the shortlist of a species."""

import json
from pathlib import Path

from duckdb import DuckDBPyConnection

from gowh.warehouse.catalog.names import find_species, find_term
from gowh.warehouse.errors import InvalidOptionError, StateError
from gowh.warehouse.genes.describe import OUTDATED_WARNING, explain_score_kinds
from gowh.warehouse.genes.settings import CandidatesSettings
from gowh.warehouse.log import log
from gowh.warehouse.store.database import open_read_only
from gowh.warehouse.store.steps import Rows, run_step


def list_candidates(database: Path, settings: CandidatesSettings) -> Rows:
    with open_read_only(database) as con:
        term_id, aspects = None, list(settings.aspects)
        if settings.term is not None:
            term_id, aspect = find_term(con, settings.term)
            if aspect not in aspects:
                raise InvalidOptionError(f"{term_id} is of the aspect {aspect}. Omit --aspect.")
            aspects = [aspect]
        taxon_id = _check_runs(con, settings, aspects)
        rows = run_step(
            con,
            "genes/select_candidates",
            term_id=term_id,
            taxon_id=taxon_id,
            aspects=aspects,
            novel=settings.novel,
            top=settings.top,
        )
        if term_id and not rows.values:
            [(cause,)] = run_step(
                con, "genes/explain_missing_candidates", term_id=term_id, taxon_id=taxon_id
            ).values
            log.warning(f"{term_id} has no candidates: {cause}.")
    if warning := explain_score_kinds(rows):
        log.warning(warning)
    return rows


def _check_runs(con: DuckDBPyConnection, settings: CandidatesSettings, aspects: list[str]) -> int:
    """Return the taxon_id of the one species whose predictions can answer `settings`."""
    species = None if settings.species is None else find_species(con, settings.species)
    runs = run_step(con, "genes/select_suggesting_runs", species=species, aspects=aspects)
    if not (records := runs.to_records()):
        scope = f"{species or 'any species'} in {', '.join(aspects)}"
        raise StateError(f"There are no predictions for {scope} yet. Run `gowh predict`.")
    if len(names := sorted({run["species"] for run in records})) > 1:
        raise InvalidOptionError(f"Choose a species with --species: {', '.join(names)}.")
    stored_count = min(json.loads(run["parameters"]).get("genes_per_term", 0) for run in records)
    if settings.term is not None and settings.top > stored_count:
        raise StateError(
            f"The predictions keep {stored_count:,} genes for each term; got --top {settings.top}. "
            f"Run `gowh predict --species {names[0]} --genes-per-term {settings.top}`."
        )
    if not all(run["is_current"] for run in records):
        log.warning(OUTDATED_WARNING)
    return int(records[0]["taxon_id"])
