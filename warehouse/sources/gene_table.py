"""Parses the lines of a gene list as a table, if they are one."""

import re
from collections import Counter
from itertools import zip_longest

from gowh.warehouse.errors import InvalidDataError
from gowh.warehouse.sources import table
from gowh.warehouse.sources.gene_column_selection import LABEL_NAME, PARTNER_NAME, get_name_rank
from gowh.warehouse.sources.typed_column import INTEGER, NUMBER, Column
from gowh.warehouse.sources.wrapped_list import is_prose, split_entries

MAX_CELLS = 10_000_000
MAX_HEADER_ROWS = 4
# Arabidopsis has symbols such as PIP1;2.
SYMBOL_WITH_SEMICOLON = re.compile(
    r'(?<![\w;])[A-Za-z][\w.-]{0,15};\d\d?[A-Za-z]?(?=["\t ]|,[ A-Za-z]|[,;]*$)', re.MULTILINE
)
# A header such as `gene;count`, or a flag of 0, shows that the semicolons are delimiters.
SEMICOLON_DELIMITER = re.compile(r'\A[^\n,\t]*;"?[A-Za-z]|;0$', re.MULTILINE)
TOTAL_LABEL = re.compile(r"(grand )?total:?", re.IGNORECASE)
STATISTIC_NAME = re.compile(r"padj|pvals?(ue|adj)?|adjpval|fdr|(avg)?log2?(fc|foldchanges?)")
UPPER_CASE_SYMBOL = re.compile(r"[A-Z][A-Z\d-]+")


def parse_table(lines: list[str]) -> list[Column] | None:
    """Return the non-empty columns, or None if `lines` are a plain or wrapped list of entries."""
    data_lines = list(filter(table.is_row, lines))
    if not (delimiter := _find_delimiter(data_lines)):
        return None
    if sum(line.count(delimiter) + 1 for line in data_lines) > MAX_CELLS:
        raise InvalidDataError(f"it has over {MAX_CELLS:,} cells; keep only the gene column")
    rows = [table.split_cells(line, delimiter) for line in data_lines]
    if delimiter == " ":
        rows = _drop_space_separated_titles(rows)
    first_row_index = next(
        (index for index, row in enumerate(rows) if not table.is_title(row)), None
    )
    if first_row_index is None:
        return None
    if len(rows) == 1 and _has_statistic_name(rows[0]):
        raise InvalidDataError("it has a header but lists no gene")
    # A comment directly above the data can be the header, as in `#gene,padj`.
    comments = lines[: lines.index(data_lines[0])]
    if comments and (comment := comments[-1].lstrip("#! ")):
        names = table.split_cells(comment, delimiter)
        if len(names) == len(rows[0]) and _has_gene_name(names) and not _has_header(rows):
            return _build_columns(names, rows)
    for index in range(first_row_index, min(first_row_index + MAX_HEADER_ROWS, len(rows) - 1)):
        if not table.is_title(rows[index]) and _has_gene_name(rows[index]):
            return _build_columns(rows[index], rows[index + 1 :])
        if any(NUMBER.fullmatch(cell) for cell in rows[index + 1]):
            break
    if _has_header(rows[first_row_index:]):
        return _build_columns(rows[first_row_index], rows[first_row_index + 1 :])
    rows = [row for row in rows[:first_row_index] if not is_prose(row[0])] + rows[first_row_index:]
    columns = _build_columns([], rows)
    return None if _is_wrapped_list(columns, rows) else columns


def _find_delimiter(lines: list[str]) -> str | None:
    sample = "\n".join(lines[: table.SAMPLE_LINE_COUNT])
    if not SEMICOLON_DELIMITER.search(sample):
        sample = SYMBOL_WITH_SEMICOLON.sub("gene", sample)
    delimiter = table.find_delimiter(sample, table.ID_DELIMITERS)
    if delimiter == " " and 2 * len(re.findall(r"[,;] ", sample)) > sample.count(" "):
        return None
    return delimiter


def _drop_space_separated_titles(rows: list[list[str]]) -> list[list[str]]:
    """Drop the leading rows of words that cannot be the header of the rows below them."""
    width = Counter(map(len, reversed(rows))).most_common(1)[0][0]
    has_values = any(map(NUMBER.fullmatch, rows[-1])) and not all(map(INTEGER.fullmatch, rows[-1]))
    for index, row in enumerate(rows[:MAX_HEADER_ROWS]):
        line = " ".join(row)
        if has_values:
            is_header = len(row) in (width, width - 1)
        else:
            is_header = len(row) == width and _has_gene_name(row[:1]) and not _has_gene_name([line])
        if is_header or not is_prose(line):
            return rows[index:]
    return rows


def _has_gene_name(names: list[str]) -> bool:
    # `x` is R's name for a vector, which has no other column than its row names.
    return any(get_name_rank(name) is not None for name in names if name != "x" or len(names) < 3)


def _has_statistic_name(names: list[str]) -> bool:
    return any(STATISTIC_NAME.fullmatch(Column(0, name, ()).key) for name in names)


def _has_header(rows: list[list[str]]) -> bool:
    """Return whether the first row consists of column names rather than data."""
    names, body = rows[0], rows[1 : table.SAMPLE_LINE_COUNT]
    if not body:
        return False
    columns = _build_columns(names, body)
    if sum(bool(PARTNER_NAME.search(c.key) or LABEL_NAME.fullmatch(c.key)) for c in columns) > 1:
        return not any(map(UPPER_CASE_SYMBOL.fullmatch, names))
    if any(column.namespace and column.name.isalpha() for column in columns):
        return True
    value_columns = [
        column
        for column in columns
        if column.type in ("integer", "number", "flag", "label", "description")
        and Column(0, "", [column.name]).type == "id"
        and (column.type != "description" or " " not in column.name)
    ]
    if any(column.type != "integer" for column in value_columns):
        return True
    # Integers can be Entrez ids in a wrapped list, below symbols.
    can_be_entries = all(column.type == "integer" for column in columns) or all(
        UPPER_CASE_SYMBOL.fullmatch(name) or NUMBER.fullmatch(name) for name in names
    )
    return bool(value_columns) and not (columns[0].name and can_be_entries)


def _build_columns(names: list[str], rows: list[list[str]]) -> list[Column]:
    rows = [row for row in rows if row != names]  # Concatenated tables repeat the header.
    if rows and TOTAL_LABEL.fullmatch(rows[-1][0]):
        rows.pop()
    if names:
        names = table.add_row_name_column(names, [row for row in rows if not table.is_title(row)])
    if max(map(len, rows), default=0) * len(rows) > 2 * MAX_CELLS:
        raise InvalidDataError(f"it has over {MAX_CELLS:,} cells; keep only the gene column")
    columns = (
        Column(index, names[index] if index < len(names) else "", cells)
        for index, cells in enumerate(zip_longest(*rows, fillvalue=""))
    )
    return [column for column in columns if column.name or any(column.cells)]


def _is_wrapped_list(columns: list[Column], rows: list[list[str]]) -> bool:
    """Return whether all cells of the headerless `rows` are entries, and none is an attribute."""
    columns = [column for column in columns if column.type != "empty"]
    types = {column.type for column in columns}
    if types & {"number", "flag"}:
        return False
    if sum(not table.is_title(row) for row in rows) < 2:
        return len(rows) > 1 or "description" not in types or is_prose(rows[0][0])
    # The last columns of a ragged list have too few cells to infer a type.
    full_columns = [column for column in columns if 2 * len(column.values) > len(rows)]
    if any(column.type in ("label", "description") for column in full_columns):
        return False
    if types == {"integer"}:
        # Counts repeat and include 0, unlike Entrez ids.
        values = [value for column in columns for value in column.values]
        if "0" in values or len(set(values)) < 0.8 * len(values):
            return False
        if any(column.is_row_counter for column in full_columns):
            return False
    elif (
        "integer" in types and {c.type for c in columns if len(c.values) > 1} - {"id", "date"}
    ) or len({(c.type, c.namespace) for c in full_columns}) == len(columns):
        return False
    is_two_columns = len(columns) == 2 and len(set(map(len, rows))) == 1
    return not is_two_columns or any(len(list(split_entries(cell))) > 1 for cell in rows[-1])
