"""Selects the columns of a table that can contain its gene list."""

import re
from itertools import combinations

from gowh.warehouse.errors import InvalidDataError, format_truncated_list
from gowh.warehouse.sources import table
from gowh.warehouse.sources.gene_columns import (
    GENE_COLUMNS,
    GENE_HEADERS_BY_FIELD,
    HEADER_LIKE_SYMBOLS,
)
from gowh.warehouse.sources.typed_column import Column

# The patterns apply to `Column.key`.
QUALIFIED_GENE_NAME = re.compile(
    r"[a-z]{0,20}(symbol|ensembl|entrez|uniprot|refseq|geneid|genename)[a-z]{0,12}\d?"
    r"|rownames?|unnamed0|systematicname"
)
# One side of an interaction, or one of several lists.
PARTNER_NAME = re.compile(
    r"bait|prey|interactor|partner|ligand|receptor|regulator|ortholog|homolog"
    r"|^(source|target|from|to|tf)(gene|symbol|id|name)*$|^(up|down)(reg[a-z]*)?(genes)?$"
    r"|^(gene|protein|node|symbol|list|set|cluster|group|module)(symbol|id|name)?(\d+|[ab])$"
)
LABEL_NAME = re.compile(
    r".*(cluster|type|group|module|class|category|status|direction|regulation|description"
    r"|contrast|comparison|condition|tissue|species|organism|pathway|sample|comment)s?(id|name)?"
    r"|(chr|chrom|chromosome|seq)(names?)?|strand|notes?|ident|band|date|term(id)?|go(id)?"
)
GENERIC_FIELDS = ("id", "name")


def get_name_rank(name: str) -> int | None:
    """Return the rank of `name` as a gene column header (0 is best), or None if it is not one."""
    if name in HEADER_LIKE_SYMBOLS:
        return None
    if field := table.get_column_field(name, GENE_COLUMNS):
        return list(GENE_HEADERS_BY_FIELD).index(field) + (field in GENERIC_FIELDS)
    key = Column(0, name, ()).key
    if QUALIFIED_GENE_NAME.fullmatch(key) and not PARTNER_NAME.search(key):
        return len(GENE_HEADERS_BY_FIELD) - len(GENERIC_FIELDS)
    return None


def select_gene_columns(columns: list[Column]) -> list[Column]:
    """Return the columns that can contain the genes, in order of preference."""
    ranks = {column.index: get_name_rank(column.name) for column in columns}
    named_columns = [column for column in columns if ranks[column.index] is not None]
    named_columns.sort(key=lambda column: ranks[column.index] or 0)
    other_columns = [
        column
        for column in columns
        if ranks[column.index] is None and not LABEL_NAME.fullmatch(column.key)
    ]
    named_id_columns = list(filter(_contains_ids, named_columns))
    other_id_columns = [
        column for column in other_columns if _contains_ids_without_gene_header(column)
    ]
    partner_columns = [column for column in other_id_columns if PARTNER_NAME.search(column.key)]
    # `id` and `name` can identify the rows of an interaction table.
    has_specific_header = any(
        table.get_column_field(c.name, GENE_COLUMNS) not in GENERIC_FIELDS for c in named_id_columns
    )
    if len(partner_columns) > 1 and not has_specific_header:
        _require_single_gene_list(partner_columns)
    if named_id_columns:
        for first, second in combinations(named_id_columns, 2):
            if first.key == second.key:
                _require_single_gene_list([first, second])
        return named_id_columns + [
            column
            for column in other_id_columns
            if not (has_specific_header and PARTNER_NAME.search(column.key))
        ]
    # Without a column of ids, the genes can be full names, dates from a spreadsheet or Entrez ids.
    candidates = (
        other_id_columns
        or [
            column
            for column in named_columns
            if column.type in ("description", "id", "date", "label")
        ]
        or [column for column in other_columns if _contains_entrez_ids(column) and not column.name]
        or [column for column in other_columns[:1] if _contains_entrez_ids(column)]
        or [column for column in named_columns if column.type in ("integer", "flag")]
    )
    if not candidates:
        examples = [
            f"'{c.title}' has {c.values[0][:40]!r}"
            for c in named_columns + other_columns
            if c.values
        ]
        raise InvalidDataError(
            "it lists no gene: no column contains ids or symbols "
            f"({format_truncated_list(examples, 3) or 'no values'})"
        )
    _require_single_gene_list(candidates)
    return candidates


def _contains_ids(column: Column) -> bool:
    """Return whether `column`, which has a gene column header, contains ids."""
    if column.type == "integer":
        return not column.is_row_counter
    return column.type == "id" and not column.has_mostly_spaces


def _contains_ids_without_gene_header(column: Column) -> bool:
    """Return whether `column` contains ids. Under a header, few distinct values mean labels."""
    if column.type != "id" or column.has_mostly_spaces:
        return False
    if (
        not column.name
        or (column.index == 0 and column.namespace)
        or PARTNER_NAME.search(column.key)
    ):
        return True
    return 2 * len(set(column.values)) > len(column.values)


def _contains_entrez_ids(column: Column) -> bool:
    return column.type == "integer" and not column.is_row_counter and 0 not in column.numbers


def _require_single_gene_list(columns: list[Column]) -> None:
    """Reject two columns of one namespace whose values differ: they are not aliases."""
    for first, second in combinations(columns, 2):
        equal_count = sum(a == b for a, b in zip(first.cells, second.cells, strict=True))
        is_comparable = (first.type, first.namespace) == (second.type, second.namespace)
        if is_comparable and 2 * equal_count < len(first.cells):
            raise InvalidDataError(
                "it has several columns, and the gene column is ambiguous: "
                f"'{first.title}' has {first.values[0][:40]!r} and '{second.title}' has "
                f"{second.values[0][:40]!r}; name one `gene` in a header or keep it alone, or "
                "put one gene on each line if all are genes"
            )
