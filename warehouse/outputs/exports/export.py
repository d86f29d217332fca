"""The export job: selects the rows, and passes them to the writer of the format."""

import re
from collections.abc import Callable
from pathlib import Path

from duckdb import DuckDBPyConnection

from gowh.warehouse.catalog.names import find_species
from gowh.warehouse.errors import (
    InvalidOptionError,
    NotFoundError,
    StateError,
    build_unknown_name_error,
)
from gowh.warehouse.jobs.registry import JOBS
from gowh.warehouse.log import log
from gowh.warehouse.outputs.exports import annotations, tables, xlsx
from gowh.warehouse.outputs.exports.settings import FORMATS, ExportSettings
from gowh.warehouse.store import disk, user_sql
from gowh.warehouse.store.atomic_output import write_atomically
from gowh.warehouse.store.database import open_read_only
from gowh.warehouse.store.steps import Rows, fetch_column, quote_literal

WRITERS: dict[str, Callable[..., int]] = {
    "csv": tables.write_csv,
    "tsv": tables.write_tsv,
    "parquet": tables.write_parquet,
    "xlsx": xlsx.write_xlsx,
    "cafa": annotations.write_cafa,
    "gaf": annotations.write_gaf,
    "gmt": annotations.write_gmt,
}
# The macro that each of these sources stands for, with --min-score as its argument.
PREDICTION_MACROS = {
    "gene_term": "extended_gene_term",
    "extended_gene_term": "extended_gene_term",
    "predicted_annotation": "predicted_annotation",
}


def export_rows(database: Path, settings: ExportSettings) -> Rows:
    with (
        write_atomically(database, settings.file, settings.force) as temporary_path,
        open_read_only(database) as con,
        user_sql.enter_sandbox(con, settings.source, allowed_directory=temporary_path.parent),
    ):
        stage_export(con, settings)
        with disk.translate_write_errors(settings.file):
            row_count = WRITERS[str(settings.format)](
                con, temporary_path, settings.is_gzipped, **settings.gaf_options
            )
    if not row_count:
        log.warning(f"{settings.file} has no rows.")
    if settings.extension in FORMATS and settings.extension != settings.format:
        log.warning(
            f"{settings.file} is written as {settings.format}, although its extension is "
            f".{settings.extension}."
        )
    return Rows(["file", "format", "row_count"], [(str(settings.file), settings.format, row_count)])


def stage_export(con: DuckDBPyConnection, settings: ExportSettings) -> None:
    """Create the temporary view `exported`, and check that it has the columns of the format."""
    source = settings.source.strip()
    macro = PREDICTION_MACROS.get(source.lower())
    if macro == source.lower() and settings.min_score is None:
        raise InvalidOptionError(f"{macro} requires --min-score, such as 0.3.")
    is_macro_call = macro and settings.min_score is not None
    if is_macro_call and fetch_column(con, "FROM suggesting_run WHERE NOT is_current"):
        log.warning("Some predictions were made from older data. Run `gowh predict` to renew them.")
    query = f"FROM {macro}({settings.min_score})" if is_macro_call else _build_query(con, source)
    statement_types = [statement.type.name for statement in con.extract_statements(query)]
    if statement_types not in (["SELECT"], ["MULTI"]):
        raise InvalidOptionError("Only the rows of one query, table, view or run can be exported.")
    # MULTI is a PIVOT, which a view cannot contain.
    con.execute(
        f"CREATE TEMP {'TABLE' if 'MULTI' in statement_types else 'VIEW'} export_source AS {query}"
    )
    columns, conditions = tables.get_column_types(con, "export_source"), ["true"]
    for option, column, option_value in (
        ("--species", "taxon_id", settings.species),
        ("--method", "method", settings.method),
    ):
        if option_value is None:
            continue
        if column not in columns:
            raise InvalidOptionError(f"{option} requires a column {column} in the exported rows.")
        conditions.append(
            f"{column} = {quote_literal(_resolve_filter_value(con, column, option_value))}"
        )
    if settings.min_score is not None and not is_macro_call:
        if "score" not in columns:
            raise InvalidOptionError("--min-score requires a column score in the exported rows.")
        conditions.append(f"score >= {settings.min_score}")
    con.execute(f"CREATE TEMP VIEW exported AS FROM export_source WHERE {' AND '.join(conditions)}")
    annotations.check_columns(str(settings.format), columns)


def _build_query(con: DuckDBPyConnection, source: str) -> str:
    if re.fullmatch(r"[\w.]+", source) and not source.isdecimal():
        return f"FROM {source}"
    if not source.isdecimal():
        return source
    result = con.execute("SELECT kind, status FROM run WHERE run_id::VARCHAR = ?", [source])
    kind, status = result.fetchone() or (None, None)
    if status == "failed":
        raise StateError(
            f"Run {source} failed, so it has no rows. `gowh report --run {source}` shows the error."
        )
    job = JOBS.get(kind or "")
    if status != "completed" or not (job and job.result_tables):
        raise NotFoundError(f"No run {source} has rows to export. `gowh status` lists the runs.")
    nonempty_tables = (
        table
        for table in job.result_tables
        if fetch_column(con, f"FROM {table} WHERE run_id = {source} LIMIT 1")
    )
    table, order = next(nonempty_tables, job.result_tables[0]), job.export_order
    if not table.endswith("_prediction"):
        return f"FROM {table} WHERE run_id = {source} ORDER BY {order}"
    joined_table = f"{table} LEFT JOIN (SELECT term_id, name FROM term) USING (term_id)"
    return f"FROM {joined_table} WHERE run_id = {source} ORDER BY {order}"


def _resolve_filter_value(con: DuckDBPyConnection, column: str, option_value: str) -> object:
    if column == "taxon_id":
        species = find_species(con, option_value)
        return fetch_column(con, "SELECT taxon_id FROM snapshot WHERE species = ?", species)[0]
    methods = fetch_column(con, "SELECT DISTINCT method FROM export_source ORDER BY 1")
    if option_value not in methods:
        raise build_unknown_name_error("method of these rows", option_value, methods)
    return option_value
