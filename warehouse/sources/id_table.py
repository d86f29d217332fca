"""Reads a table that maps gene ids to each other, and detects its columns."""

import re
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import InvalidDataError
from gowh.warehouse.sources import table
from gowh.warehouse.sources.gene_column_selection import LABEL_NAME, PARTNER_NAME
from gowh.warehouse.sources.gene_columns import GENE_HEADERS_BY_FIELD
from gowh.warehouse.sources.taxa import list_known_species
from gowh.warehouse.sources.typed_column import ACCESSION, INTEGER, NUMBER, Column
from gowh.warehouse.store.steps import run_step

if TYPE_CHECKING:
    from gowh.warehouse.sources.text import InputFile

DATABASE_ID = re.compile(
    rf"{ACCESSION.pattern}|[A-Z\d]+_[A-Z\d]{{3,5}}"  # The second is a UniProt entry name.
    r"|[A-Za-z_]+:\S*\d|TRINITY_\S+|\w+\d\.t?\d+|(?=\S*[A-Za-z])\S*\d{4}\S*"
)
FAMILY_ID = re.compile(r"(PF|IPR|PTHR|COG|KOG|K|OG|UniRef\d+_|R-[A-Z]{3}-|EC:|GO:)\d\S*")
# The patterns apply to `Column.key`.
NUMERIC_ID_NAME = re.compile(r".*(entrez|ncbi|geneid|hgnc|mim|mgi|rgd).*|(other|locus)?ids?")
# UniProt's ID mapping service uses these column names.
NEUTRAL_NAMES = ("", "from", "to")
FIELD_NAMES = table.map_columns_to_fields(
    {
        "taxon": "taxon taxid taxonid organismid",
        "symbol": f"{GENE_HEADERS_BY_FIELD['symbol']} genename",
    }
)
# Among this many rows, counts repeat and gene ids do not.
MIN_ROWS_TO_CLASSIFY_NUMBERS = 50
MIN_DISTINCT_FRACTION = 0.98
TABLE_OPTION_HINT = "--table NAME keeps any other table"


class IdColumns(NamedTuple):
    """Column indices are 1-based; 0 means that the column is absent."""

    first_line: int
    width: int
    ids: list[int]
    symbol: int
    taxon: int


def read_id_table(con: DuckDBPyConnection, input_file: InputFile, taxon_id: int | None) -> None:
    columns = find_id_columns(input_file.first_chunk)
    assert columns, "detect_format has found the id columns"
    run_step(con, "id_maps/from_id_table", taxon_id=taxon_id, **columns._asdict())


def find_id_columns(first_chunk: str) -> IdColumns | None:
    """Return None if the table has no column of ids beside another of ids or symbols.

    Raise InvalidDataError if it has one, but another column shows that it is not an id map.
    """
    first_line, columns = _parse_columns(first_chunk)
    width = max((column.index + 1 for column in columns), default=0)
    columns = [column for column in columns if column.values]
    if len(columns) == 2:
        ids, symbol, taxon = _select_pair(columns), 0, 0
    else:
        fields = {
            table.get_column_field(column.name, FIELD_NAMES): column.index + 1 for column in columns
        }
        symbol, taxon = fields.get("symbol", 0), fields.get("taxon", 0)
        other_columns = [column for column in columns if column.index + 1 not in (symbol, taxon)]
        ids = _select_id_columns(other_columns, has_symbols=bool(symbol))
    if not ids:
        return None
    _require_one_species(columns)
    return IdColumns(first_line, width, [column.index + 1 for column in ids], symbol, taxon)


def _parse_columns(first_chunk: str) -> tuple[int, list[Column]]:
    """Return the first line below any header, and the columns of the first rows."""
    if not (delimiter := table.find_delimiter(first_chunk, table.ID_DELIMITERS)):
        return 0, []
    lines = first_chunk.split("\n", table.SAMPLE_LINE_COUNT)[: table.SAMPLE_LINE_COUNT]
    rows = {
        line_number: cells
        for line_number, line in enumerate(lines, start=1)
        if table.is_row(line) and not table.is_title(cells := table.split_cells(line, delimiter))
    }
    data_rows = {
        line_number: cells
        for line_number, cells in rows.items()
        if any(NUMBER.fullmatch(cell) or _is_database_id(cell) for cell in cells)
    }
    if not data_rows:
        return 0, []
    header_line = max(
        (line_number for line_number in rows if line_number < min(data_rows)), default=0
    )
    names = (
        table.add_row_name_column(rows[header_line], list(data_rows.values()))
        if header_line
        else []
    )
    named_cells = zip_longest(names, *data_rows.values(), fillvalue="")
    columns = [Column(index, name, cells) for index, (name, *cells) in enumerate(named_cells)]
    return header_line + 1 if header_line else min(data_rows), columns


def _is_database_id(cell: str) -> bool:
    """Return whether the first of the values listed in `cell` is a gene or protein id."""
    first_value = re.split(r"[\s,;|]", cell, maxsplit=1)[0]
    return bool(DATABASE_ID.fullmatch(first_value)) and not (
        NUMBER.fullmatch(first_value) or FAMILY_ID.fullmatch(first_value)
    )


def _is_attribute_column(column: Column) -> bool:
    """Return whether `column` contains families, categories or interaction partners."""
    if all(map(FAMILY_ID.fullmatch, column.values)):
        return True
    return column.key not in NEUTRAL_NAMES and bool(
        LABEL_NAME.fullmatch(column.key) or PARTNER_NAME.search(column.key)
    )


def _is_id_column(column: Column) -> bool:
    if _is_attribute_column(column):
        return False
    values = column.values
    integer_count = sum(bool(INTEGER.fullmatch(re.split(r"[,;|]\s", value)[0])) for value in values)
    if not (id_count := sum(map(_is_database_id, values))):
        return integer_count * 2 > len(values) and bool(NUMERIC_ID_NAME.fullmatch(column.key))
    return (id_count + integer_count) * 2 > len(values)


def _is_numeric(column: Column) -> bool:
    return all(map(NUMBER.fullmatch, column.values))


def _build_column_error(column: Column, content: str) -> InvalidDataError:
    return InvalidDataError(
        f"its column '{column.title}' contains {content}, not gene ids; {TABLE_OPTION_HINT}"
    )


def _select_id_columns(columns: list[Column], has_symbols: bool) -> list[Column]:
    ids = list(filter(_is_id_column, columns))
    if len(ids) + has_symbols < 2:
        return []
    for column in columns:
        if column not in ids and "entrez" in column.key:
            raise _build_column_error(column, f"values such as '{column.values[0]}'")
        # An export with several id columns may also have lengths or positions.
        is_allowed = len(ids) >= 2 and column.type != "number"
        if column not in ids and _is_numeric(column) and not is_allowed:
            raise _build_column_error(column, "measurements")
    return ids


def _select_pair(columns: list[Column]) -> list[Column]:
    """Return both columns, if one contains ids and the other contains ids or symbols."""
    has_ids = any(map(_is_id_column, columns))
    for column in columns:
        if _is_id_column(column):
            continue
        if not _is_numeric(column):
            if has_ids and _is_attribute_column(column):
                raise _build_column_error(column, "categories or other genes")
            continue
        if column.key not in NEUTRAL_NAMES:
            raise _build_column_error(column, "numbers")
        is_conclusive = has_ids or len(column.values) >= MIN_ROWS_TO_CLASSIFY_NUMBERS
        if not (is_conclusive and _are_numeric_ids(column.values)):
            raise InvalidDataError(
                f"'{column.title}' contains numbers, such as {column.values[0]}, that may be "
                "counts; if they are ids, name that column `entrez` in a header; "
                f"{TABLE_OPTION_HINT}"
            )
        has_ids = True
    return columns if has_ids else []


def _require_one_species(columns: list[Column]) -> None:
    words = {word for column in columns for word in re.findall("[a-z]+", column.name.lower())}
    if len(species := sorted(words & {species.name for species in list_known_species()})) > 1:
        raise InvalidDataError(
            f"it pairs genes of {' and '.join(species)}, so it is not an id map; "
            f"{TABLE_OPTION_HINT}"
        )


def _are_numeric_ids(values: list[str]) -> bool:
    """Distinguish ids from counts (zeros, duplicates), ranks (consecutive) and sorted scores."""
    if not all(map(INTEGER.fullmatch, values)):
        return False
    numbers = list(map(float, values))
    is_sorted_score = len(numbers) > 10 and numbers == sorted(numbers, reverse=True)
    return (
        min(numbers) > 0
        and len(set(numbers)) >= MIN_DISTINCT_FRACTION * len(numbers)
        and max(numbers) > len(numbers)
        and not is_sorted_score
    )
