"""Detects the layout of a table of genes and terms, with or without a header."""

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from gowh.warehouse.errors import InvalidDataError
from gowh.warehouse.sources import table
from gowh.warehouse.sources.annotations import columns
from gowh.warehouse.sources.annotations.columns import TERM_LIST_PATTERN, TermColumns
from gowh.warehouse.sources.annotations.gene_sets import ASPECT
from gowh.warehouse.sources.annotations.known_layouts import GENERIC_LAYOUT, KnownLayout
from gowh.warehouse.sources.annotations.layout_matching import (
    LayoutMatch,
    iterate_header_candidates,
    match_header,
    match_rows,
    split_rows,
)
from gowh.warehouse.sources.annotations.term_lines import (
    detect_delimiter,
    find_term_lines,
    split_sample_lines,
)
from gowh.warehouse.sources.gene_columns import GENE_COLUMNS


class Layout(NamedTuple):
    """Column indices are 1-based. Cells beyond `width` are additional terms, except for a tool."""

    delimiter: str
    first_line: int
    width: int
    term_columns: TermColumns
    fields: dict[str, int]
    ignored_columns: Sequence[str] = ()
    known: KnownLayout = GENERIC_LAYOUT
    min_column_count: int = 1
    release_date: date | None = None


def find_layout(first_chunk: str) -> Layout | None:
    """Return the layout, or None if the file is not a table of annotations."""
    lines = split_sample_lines(first_chunk)
    if (match := _match_known_layout(lines)) and (layout := _build_layout(match, lines)):
        return layout
    delimiter = detect_delimiter(first_chunk)
    list_rows = _find_list_rows(first_chunk, delimiter)
    first_line, header_match = _search_header_above(lines, delimiter, list_rows)
    if header_match:
        if not (layout := _build_layout(header_match, lines)):
            raise InvalidDataError("no column under its header contains only GO ids")
        return layout
    if not list_rows and (layout := _find_layout_below_header(lines)):
        return layout
    if match := match_rows(lines, is_fallback=True):
        return _build_layout(match, lines)
    if not list_rows:
        return _find_headerless_layout(lines, table.find_delimiter(first_chunk) or "\t")
    if TERM_LIST_PATTERN.fullmatch(list_rows[min(list_rows)][0]):
        return Layout(delimiter, first_line, 2, TermColumns([1], []), {"gene": 2})
    first_line = _include_unannotated_genes(lines, delimiter, first_line)
    return _find_headerless_layout(lines, delimiter, first_line) or Layout(
        delimiter, first_line, 1, TermColumns([], []), {"gene": 1}
    )


def _match_known_layout(lines: list[str]) -> LayoutMatch | None:
    header_match, row_match = match_header(lines), match_rows(lines, is_fallback=False)
    if header_match and row_match and header_match.known is row_match.known:
        # eggNOG-mapper 2.0 names only 17 of its 22 columns.
        names = header_match.names
        while not names[-1]:
            names = names[:-1]
        return header_match._replace(names=names + row_match.names[len(names) :])
    return header_match or row_match


def _find_list_rows(first_chunk: str, delimiter: str) -> dict[int, list[str]]:
    """Return the rows that have a cell of only GO ids, if they are most of those with a GO id."""
    rows = {
        line: table.split_cells(text, delimiter)
        for line, text in find_term_lines(first_chunk).items()
    }
    list_rows = {
        line: cells for line, cells in rows.items() if any(map(TERM_LIST_PATTERN.fullmatch, cells))
    }
    if len(list_rows) * 2 <= len(rows) or all(map(table.is_title, list_rows.values())):
        return {}
    return list_rows


def _search_header_above(
    lines: list[str], delimiter: str, list_rows: dict[int, list[str]]
) -> tuple[int, LayoutMatch | None]:
    """Return the first data line, and the nearest header above `list_rows`, if there is one."""
    first_line = min(list_rows, default=1)
    for line_number, line in reversed(list(enumerate(lines[: first_line - 1], start=1))):
        names = table.split_cells(line, delimiter)
        if table.is_row(line) and re.search(r"\d{5}", "".join(names[1:])):
            first_line = line_number  # A data row with a malformed GO id, not a title.
        elif not table.is_title(names) and columns.find_gene_position(names):
            return line_number + 1, LayoutMatch(GENERIC_LAYOUT, delimiter, line_number + 1, names)
    return first_line, None


def _find_layout_below_header(lines: list[str]) -> Layout | None:
    """Return the layout of a generic table whose GO ids have labels, or begin after `lines`."""
    for line_number, delimiter, names in iterate_header_candidates(lines):
        if columns.find_gene_position(names) and not re.search(r"\d{5}", "".join(names)):
            match = LayoutMatch(GENERIC_LAYOUT, delimiter, line_number + 1, names)
            return _build_layout(match, lines)
    return None


def _build_layout(match: LayoutMatch, lines: list[str]) -> Layout | None:
    """Return None if no column has GO ids. A tool's table needs none."""
    known, names = match.known, match.names
    if known.is_gene_set:
        return Layout(match.delimiter, match.first_line, 2, TermColumns([], [1, 2]), {}, (), known)
    rows = list(split_rows(lines, match.delimiter, match.first_line).values())
    if match.has_header:
        names = _align_names(names, rows)
    else:
        names = names + [""] * (max(map(len, rows)) - len(names))
    fields = columns.assign_fields(known, names, rows)
    term_columns = columns.find_term_columns(known, names, rows, fields)
    if "gene" not in fields or not (any(term_columns) or _lacks_term_column(known, names)):
        return None
    if not known.is_tool or "result" in fields:
        columns.reject_results(names, fields, has_labels=bool(term_columns.labelled))
    read_positions = {*fields.values(), *term_columns.lists, *term_columns.labelled}
    ignored_columns = [
        name
        for position, name in enumerate(names, start=1)
        if name and position not in read_positions and known is GENERIC_LAYOUT
    ]
    gene_field = table.get_column_field(names[fields["gene"] - 1], GENE_COLUMNS)
    if ignored_columns and gene_field == "name":
        raise InvalidDataError("its gene column is ambiguous; name that column `gene`")
    keys = map(table.get_column_key, names)
    return Layout(
        match.delimiter,
        match.first_line,
        len(names),
        term_columns,
        fields,
        ignored_columns,
        known,
        match.min_column_count,
        release_date=next(filter(None, map(known.release_dates.get, keys)), None),
    )


def _lacks_term_column(known: KnownLayout, names: list[str]) -> bool:
    """Return whether a tool wrote families only, as opposed to a GO column without ids."""
    keys = map(table.get_column_key, names)
    has_families = any(
        table.get_column_field(name, {**columns.COLUMNS, **known.columns}) in columns.FAMILY_FIELDS
        for name in names
    )
    return known.is_tool and has_families and not any(map(columns.TERM_LIST_KEY.fullmatch, keys))


def _align_names(names: list[str], rows: list[list[str]]) -> list[str]:
    """Add the name that R omits for its row names, unless the extra cells are further terms."""
    term_rows = [row for row in rows if any(map(TERM_LIST_PATTERN.fullmatch, row))] or rows
    if term_rows and any(map(TERM_LIST_PATTERN.fullmatch, term_rows[0][1:2])):
        return names
    return table.add_row_name_column(names, term_rows)


def _include_unannotated_genes(lines: list[str], delimiter: str, first_line: int) -> int:
    """Return the first line of the run of genes without terms that ends at `first_line`."""
    for line_number, cells in reversed(split_rows(lines[: first_line - 1], delimiter).items()):
        if not re.fullmatch(r"\S*\d\S*", cells[0]) or not all(map(columns.is_missing, cells[1:])):
            break
        first_line = line_number
    return first_line


def _find_headerless_layout(
    lines: list[str], delimiter: str, first_line: int | None = None
) -> Layout | None:
    """Return the layout of genes in column 1, beside columns of GO ids, of prose or of aspects.

    Any other column could be the gene, a score or a negation, and so requires a header.
    """
    rows_by_line = split_rows(lines, delimiter, first_line or 1)
    term_lines = [
        line
        for line, cells in rows_by_line.items()
        if columns.GO_ID_PATTERN.search(" ".join(cells))
    ]
    if not term_lines:
        return None
    first_line = first_line or _include_unannotated_genes(lines, delimiter, term_lines[0])
    rows = [cells for line, cells in rows_by_line.items() if line >= first_line]
    names = [""] * max(map(len, rows))
    term_columns = columns.find_term_columns(GENERIC_LAYOUT, names, rows, {"gene": 1})
    other_columns = {
        position: values
        for position in range(2, len(names) + 1)
        if position not in term_columns.lists + term_columns.labelled
        and (values := columns.get_values(rows, position))
    }
    genes = columns.get_values(rows, 1)
    if (
        not (term_columns.labelled or (term_columns.lists and other_columns))
        or not all(_is_prose(values, len(rows)) for values in other_columns.values())
        or sum(" " in gene or gene.isdigit() for gene in genes) * 2 >= len(genes)
    ):
        return None
    ignored_columns = list(map(str, other_columns))
    return Layout(delimiter, first_line, len(names), term_columns, {"gene": 1}, ignored_columns)


def _is_prose(values: list[str], row_count: int) -> bool:
    """Return whether `values` fill a column with descriptions or aspects."""
    prose_count = sum(" " in value or bool(re.fullmatch(ASPECT, value)) for value in values)
    return (
        prose_count * 3 >= len(values)
        and len(values) * 2 > row_count
        and not any(re.match(r"NOT\b", value) for value in values)
    )
