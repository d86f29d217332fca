"""Resolves user-supplied names of releases, snapshots, species and evidence sets."""

from itertools import count

from duckdb import DuckDBPyConnection, InvalidInputException

from gowh.warehouse.errors import NotFoundError, StateError, build_unknown_name_error
from gowh.warehouse.store.steps import fetch_column, run_step

PRESENT = "present"
LISTED_TERM_COUNT = 5


def choose_unique_name(
    con: DuckDBPyConnection, requested_name: str | None, default_name: str
) -> str:
    """Return `requested_name` or, if it is None, `default_name` with a suffix if it is in use."""
    used_names = {PRESENT, *fetch_column(con, "SELECT name FROM loaded_file")}
    if requested_name is None:
        candidates = (
            default_name if number == 1 else f"{default_name}-{number}" for number in count(1)
        )
        return next(name for name in candidates if name not in used_names)
    if requested_name in used_names:
        raise StateError(f"the name '{requested_name}' is taken")
    return requested_name


def find_release(con: DuckDBPyConnection, requested_name: str) -> str:
    """Return the name of the release that has this name, date or file name."""
    matches = fetch_column(
        con,
        "SELECT name FROM release WHERE $1 IN (name, released_on::VARCHAR) "
        "OR parse_filename($1) = file ORDER BY name = $1 DESC, is_partial, release_id DESC",
        requested_name,
    )
    if not matches:
        raise build_unknown_name_error(
            "release", requested_name, fetch_column(con, "SELECT name FROM release ORDER BY 1")
        )
    return str(matches[0])


def find_snapshot(con: DuckDBPyConnection, requested_name: str) -> str:
    return _require_known_name(
        con, "snapshot", requested_name, "SELECT name FROM snapshot ORDER BY 1"
    )


def find_species(con: DuckDBPyConnection, requested_name: str) -> str:
    """Return the short name of the loaded species that has this name, Latin name or taxon id."""
    try:
        return str(*fetch_column(con, "SELECT find_species(?)", requested_name))
    except InvalidInputException:
        loaded_species = fetch_column(con, "SELECT DISTINCT species FROM snapshot ORDER BY 1")
        raise build_unknown_name_error("loaded species", requested_name, loaded_species) from None


def check_evidence_set(con: DuckDBPyConnection, requested_name: str) -> None:
    _require_known_name(
        con, "evidence set", requested_name, "SELECT DISTINCT name FROM evidence_set ORDER BY 1"
    )


def _require_known_name(con: DuckDBPyConnection, kind: str, requested_name: str, query: str) -> str:
    choices = fetch_column(con, query)
    if requested_name not in choices:
        raise build_unknown_name_error(kind, requested_name, choices)
    return requested_name


def find_term(con: DuckDBPyConnection, text: str) -> tuple[str, str]:
    """Return the id and aspect of the one live term that has `text` as its id, name or synonym."""
    matches = run_step(con, "catalog/find_term", text=text).to_records()
    best_matches = [match for match in matches if match["tier"] == matches[0]["tier"]]
    if not matches:
        raise NotFoundError(f"No term has the id or the words '{text:.100}'.")
    if len(best_matches) > 1 or not matches[0]["is_exact"]:
        terms = "; ".join(f"{m['term_id']} {m['name']}" for m in matches[:LISTED_TERM_COUNT])
        raise NotFoundError(f"'{text:.100}' does not name one term. Give an id, such as: {terms}.")
    if matches[0]["is_obsolete"]:
        raise NotFoundError(f"{matches[0]['term_id']} is obsolete, and has no replacement.")
    return matches[0]["term_id"], matches[0]["aspect"]
