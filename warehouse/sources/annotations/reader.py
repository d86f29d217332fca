"""Reads annotations of any format into a temporary table, and rejects an invalid file."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import cast

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import InvalidDataError
from gowh.warehouse.log import log
from gowh.warehouse.sources.annotations.known_layouts import GENERIC_LAYOUT
from gowh.warehouse.sources.annotations.layout import Layout, find_layout
from gowh.warehouse.sources.annotations.term_lines import detect_delimiter, find_first_data_line
from gowh.warehouse.sources.cells import read_delimited_file
from gowh.warehouse.sources.dates import ISO_DATE, find_date
from gowh.warehouse.sources.text import InputFile, check_malformed_fraction
from gowh.warehouse.store.steps import fetch_column, run_step


@dataclass(frozen=True)
class AnnotationMetadata:
    format: str
    generated_on: date | None
    newest_row_on: date | None
    release_date: date | None


def parse_annotations(
    con: DuckDBPyConnection,
    input_file: InputFile,
    companions: Sequence[InputFile],
    taxon_id: int | None,
) -> AnnotationMetadata:
    """Create the temporary table `parsed_row` and, for the format `table`, `parsed_gene`.

    `taxon_id` applies to rows without a taxon.
    """
    input_format, header, version = input_file.format, input_file.header, input_file.version
    layout = find_layout(input_file.first_chunk) if input_format.name == "table" else None
    display_name = layout.known.name if layout else input_format.display_name or input_format.name
    _map_rows(con, input_file, companions, taxon_id, layout)
    if input_format.has_version_line and not version:
        log.warning(
            f"{input_file.name} has no {input_format.name}-version line; "
            f"it was read as {display_name}."
        )
    newest_row_on = _parse_rows(con, input_file, layout)
    return AnnotationMetadata(
        format=f"{display_name} {version}" if version else display_name,
        generated_on=find_date(
            header,
            rf"^! *(?:date[- ])?generated: *{ISO_DATE}",
            r"^! *submission date: *(?P<month>\d\d?)/(?P<day>\d\d?)/(?P<year>\d{4})",
            rf"^! *date: *{ISO_DATE}",
        ),
        newest_row_on=newest_row_on,
        release_date=find_date(header, rf"^! *go-version:.*?{ISO_DATE}")
        or (layout.release_date if layout else None),
    )


def _map_rows(
    con: DuckDBPyConnection,
    input_file: InputFile,
    companions: Sequence[InputFile],
    taxon_id: int | None,
    layout: Layout | None,
) -> None:
    """Create the view `mapped_row`."""
    run_step(con, "annotations/define_macros")
    if input_file.format.uses_companions:
        run_step(con, "annotations/create_companion_tables")
        for companion in companions:
            read_delimited_file(con, companion)
    read_delimited_file(
        con,
        input_file,
        taxon_id,
        layout.delimiter if layout else detect_delimiter(input_file.first_chunk),
        first_line=find_first_data_line(input_file.first_chunk),
    )


def _parse_rows(
    con: DuckDBPyConnection, input_file: InputFile, layout: Layout | None
) -> date | None:
    """Create `parsed_row` from `mapped_row`, validate it, and return its newest date."""
    min_width = input_file.format.min_column_count
    [(row_count, malformed_count, first_problem, last_width, min_valid_width, newest_row_on)] = (
        run_step(
            con, "annotations/parse_rows", today=date.today(), min_column_count=min_width
        ).values
    )
    if not row_count:
        is_known_layout = layout and layout.known is not GENERIC_LAYOUT
        if is_known_layout and fetch_column(con, "SELECT 1 FROM parsed_gene LIMIT 1"):
            return None
        raise InvalidDataError("it has no annotation rows")
    complete_width = (
        min_width if input_file.ends_with_newline or min_width == 1 else min_valid_width
    )
    if last_width < complete_width and (malformed_count < row_count or row_count == 1):
        raise InvalidDataError(
            f"its last row ends at column {last_width}, so the file looks cut off"
        )
    check_malformed_fraction(malformed_count, row_count, first_problem)
    return cast(date | None, newest_row_on)
