"""Upgrade a warehouse file to the latest storage format."""

from pathlib import Path
from typing import NamedTuple

import duckdb
from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import StorageError
from gowh.warehouse.resources import SQL_DIRECTORY
from gowh.warehouse.store import definitions

MIGRATIONS_DIRECTORY = SQL_DIRECTORY / "migrations"


class StorageFormat(NamedTuple):
    version: int
    definitions_sha256: str


def get_latest_format() -> StorageFormat:
    version = max(int(directory.name) for directory in MIGRATIONS_DIRECTORY.glob("[0-9]*"))
    return StorageFormat(version, definitions.compute_checksum())


def read_stored_format(con: DuckDBPyConnection, path: Path) -> StorageFormat:
    """Return the format of the open file. Raise if it is not a warehouse or its format is newer."""
    try:
        [row] = con.execute(
            "SELECT schema_version, definitions_sha256 FROM warehouse_info"
        ).fetchall()
    except duckdb.CatalogException:
        raise StorageError(
            f"{path} is a DuckDB file, but not a warehouse. Specify another path with --db."
        ) from None
    stored_format, latest_format = StorageFormat(*row), get_latest_format()
    if stored_format.version > latest_format.version:
        raise StorageError(
            f"{path} has format {stored_format.version}, and this go-warehouse supports "
            f"formats up to {latest_format.version}. Upgrade go-warehouse."
        )
    return stored_format


def upgrade_schema(con: DuckDBPyConnection, path: Path, *, is_new: bool) -> None:
    """Apply the pending migrations, then rebuild the views, macros and derived tables."""
    stored_format = StorageFormat(0, "") if is_new else read_stored_format(con, path)
    latest_format = get_latest_format()
    for version in range(stored_format.version + 1, latest_format.version + 1):
        scripts = sorted((MIGRATIONS_DIRECTORY / str(version)).glob("*.sql"))
        definitions.create_objects(con, (script.read_text("utf-8") for script in scripts))
        con.execute("UPDATE warehouse_info SET schema_version = ?", [version]).fetchall()
    if stored_format != latest_format:
        definitions.rebuild_definitions(con)
