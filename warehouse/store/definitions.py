"""Build the views, macros and derived tables of sql/, all of which can be recomputed."""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path
lazy import tomllib

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import StorageError
from gowh.warehouse.resources import DATA_DIRECTORY, SQL_DIRECTORY, get_cache_directory
from gowh.warehouse.store.steps import fetch_column, quote_literal, run_step
lazy from gowh.warehouse.store.sql_references import find_references

DEFINITION_DIRECTORIES = (
    "ontology",
    "annotations",
    "genes",
    "sequences",
    "changes",
    "papers",
    "predictions",
    "benchmarks",
    "backtests",
    "reviews",
    "toolbox",
)
GLOSSARY_PATH = SQL_DIRECTORY / "glossary.toml"
LOOKUP_TABLE_PATHS = {
    "species_csv": DATA_DIRECTORY / "species.csv",
    "evidence_csv": DATA_DIRECTORY / "evidence_codes.csv",
}
OBJECT_COMMENT_PATTERN = re.compile(
    r"^COMMENT ON (TABLE|VIEW|MACRO TABLE|MACRO) ([\w.]+)", re.MULTILINE | re.IGNORECASE
)


@cache
def read_scripts(directory_name: str) -> tuple[str, ...]:
    """Return the text of each SQL file in sql/`directory_name`, in file name order."""
    paths = sorted((SQL_DIRECTORY / directory_name).glob("*.sql"))
    return tuple(path.read_text("utf-8") for path in paths)


def _read_all_scripts() -> list[str]:
    return [script for name in DEFINITION_DIRECTORIES for script in read_scripts(name)]


def compute_checksum() -> str:
    """Hash every input of a rebuild: the scripts, the glossary and the lookup tables."""
    tables = (path.read_text("utf-8") for path in (GLOSSARY_PATH, *LOOKUP_TABLE_PATHS.values()))
    return hashlib.sha256("".join((*_read_all_scripts(), *tables)).encode()).hexdigest()


def rebuild_definitions(con: DuckDBPyConnection) -> None:
    """Replace the objects of the previous build, and preserve objects that users created."""
    for old_object in fetch_column(con, "SELECT unnest(defined_objects) FROM warehouse_info"):
        kind, name = old_object.rsplit(" ", 1)
        con.execute(f"DROP {kind} IF EXISTS {name}")
    lookup_paths = {name: str(path) for name, path in LOOKUP_TABLE_PATHS.items()}
    run_step(con, "store/load_lookup_tables", **lookup_paths)
    scripts, checksum = _read_all_scripts(), compute_checksum()
    build_order = _load_build_order(scripts, checksum)
    created_objects = create_objects(con, (scripts[index] for index in build_order))
    con.execute(
        "UPDATE warehouse_info SET definitions_sha256 = ?, defined_objects = ?",
        [checksum, created_objects],
    ).fetchall()


def create_objects(con: DuckDBPyConnection, scripts: Iterable[str]) -> list[str]:
    """Execute `scripts`, add the glossary's column comments, and return "KIND name" per object."""
    objects = []
    for script in scripts:
        con.execute(script)
        objects += _list_objects(script)
    _add_glossary_comments(con, [name for _, name in objects])
    return [f"{kind} {name}" for kind, name in objects]


def compute_build_order(scripts: Sequence[str]) -> list[int]:
    """Return the indices of `scripts`, each after those that define the objects it references."""
    relation_indices: dict[str, int] = {}
    macro_indices: dict[str, int] = {}
    for index, script in enumerate(scripts):
        for kind, name in _list_objects(script):
            (macro_indices if kind.startswith("MACRO") else relation_indices)[name] = index
    script_indices = relation_indices | macro_indices
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for index, script in enumerate(scripts):
        references = find_references(script, relation_indices, macro_indices)
        sorter.add(index, *sorted({script_indices[name] for name in references} - {index}))
    return list(sorter.static_order())


def _load_build_order(scripts: Sequence[str], checksum: str) -> list[int]:
    """Return the build order, cached because importing sqlglot and tokenizing take about 0.5 s."""
    with suppress(StorageError, OSError, ValueError, TypeError):  # Absent, truncated or invalid.
        build_order: list[int] = json.loads(_get_build_order_path(checksum).read_bytes())
        if sorted(build_order) == list(range(len(scripts))):
            return build_order
    build_order = compute_build_order(scripts)
    with suppress(StorageError, OSError):
        _get_build_order_path(checksum).write_text(json.dumps(build_order), "utf-8")
    return build_order


def _get_build_order_path(checksum: str) -> Path:
    return get_cache_directory("build-order") / f"{checksum}.json"


def _list_objects(script: str) -> list[tuple[str, str]]:
    """Return the kind and name of each object in `script`, from its mandatory COMMENT ON."""
    return [(kind.upper(), name.lower()) for kind, name in OBJECT_COMMENT_PATTERN.findall(script)]


def _add_glossary_comments(con: DuckDBPyConnection, relations: list[str]) -> None:
    glossary = tomllib.loads(GLOSSARY_PATH.read_text("utf-8"))
    columns = run_step(con, "store/select_uncommented_columns", relations=relations).values
    con.execute(
        "".join(
            f"COMMENT ON COLUMN {relation}.{name} IS {quote_literal(glossary[name])};"
            for relation, name in columns
            if name in glossary
        )
    )
