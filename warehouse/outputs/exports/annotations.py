"""Writes the view `exported` as CAFA, GAF or GMT, which are formats without quoting."""

from collections.abc import Container
from datetime import date
from pathlib import Path

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.jobs.records import PACKAGE_VERSION
from gowh.warehouse.log import log
from gowh.warehouse.outputs.exports.formulas import escape_formula_sql
from gowh.warehouse.outputs.exports.settings import DEFAULT_GROUP, DEFAULT_REFERENCE
from gowh.warehouse.outputs.exports.tables import copy_to_csv, get_column_types
from gowh.warehouse.store.steps import fetch_column, run_step

REQUIRED_COLUMNS = {
    "cafa": ("gene_id", "term_id", "score"),
    # The score is not written. Requiring it prevents exporting curated rows as predictions.
    "gaf": ("gene_id", "term_id", "score"),
    "gmt": ("symbol", "taxon_id", "term_id"),
}


def check_columns(format: str, columns: Container[str]) -> None:
    if format == "gaf" and all(name in columns for name in ("review_id", "gene_id", "term_id")):
        return
    if missing_columns := [
        name for name in REQUIRED_COLUMNS.get(format, ()) if name not in columns
    ]:
        example = "gene_term" if format == "gmt" else "gene_suggestion"
        raise InvalidOptionError(
            f"{format} needs the column {', '.join(missing_columns)}. "
            f"Export a relation such as {example}."
        )


def write_cafa(con: DuckDBPyConnection, path: Path, is_gzipped: bool) -> int:
    row_count = _write_lines(con, "cafa", path, is_gzipped)
    [unmapped_count] = fetch_column(
        con,
        "SELECT count(DISTINCT gene_id) FROM exported_score "
        "ANTI JOIN uniprot_accession USING (gene_id) WHERE gene_id NOT LIKE 'UniProtKB:%'",
    )
    if unmapped_count:
        log.warning(
            f"{unmapped_count:,} genes keep their original ids, because no loaded id map gives "
            "them a UniProt accession."
        )
    return row_count


def write_gaf(
    con: DuckDBPyConnection,
    path: Path,
    is_gzipped: bool,
    assigned_by: str = DEFAULT_GROUP,
    reference: str = DEFAULT_REFERENCE,
) -> int:
    row_count = _write_lines(
        con, "gaf", path, is_gzipped, assigned_by=assigned_by, reference=reference
    )
    for excluded_count, cause in run_step(con, "exports/count_gaf_exclusions").values:
        log.warning(f"Excluded {excluded_count:,} of the rows: {cause}.")
    return row_count


def write_gmt(con: DuckDBPyConnection, path: Path, is_gzipped: bool) -> int:
    return _write_lines(con, "gmt", path, is_gzipped)


def _write_lines(
    con: DuckDBPyConnection, format: str, path: Path, is_gzipped: bool, **parameters: str
) -> int:
    """Write the relations `header_line` and `data_line`, and return the number of data lines.

    The step of `format` creates both, and returns an error message if the rows are invalid.
    """
    columns = get_column_types(con, "exported")
    if "is_negated" in columns and fetch_column(con, "FROM exported WHERE is_negated LIMIT 1"):
        raise InvalidOptionError(
            f"{format} exports do not support NOT. Exclude those rows: WHERE NOT is_negated."
        )
    escaped_text = escape_formula_sql(r"regexp_replace(text, '[\x00-\x1f]', ' ', 'g')")
    # Programs parse these files, so symbols such as -wg, which call no function, are not escaped.
    expression = f"if(regexp_full_match(text, '[A-Za-z0-9-]+'), text, {escaped_text})"
    con.execute(f"CREATE TEMP MACRO escape_cell(text) AS coalesce({expression}, '')")
    if errors := run_step(
        con, f"exports/stage_{format}", today=date.today(), version=PACKAGE_VERSION, **parameters
    ).values:
        raise InvalidOptionError(*errors[0])
    options = r"HEADER false, DELIMITER E'\x01', QUOTE '', ESCAPE ''"
    [header_count] = fetch_column(con, "SELECT count(*) FROM header_line")
    query = "SELECT text FROM (FROM header_line UNION ALL FROM data_line)"
    return copy_to_csv(con, query, path, is_gzipped, options) - int(header_count)
