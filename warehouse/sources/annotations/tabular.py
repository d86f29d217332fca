"""Reads annotations from gene2go, or from any table of genes and GO ids."""

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import InvalidDataError
from gowh.warehouse.log import log
from gowh.warehouse.sources.annotations.columns import FIELDS, PLACEHOLDERS, TERM_CANDIDATE
from gowh.warehouse.sources.annotations.known_layouts import GENERIC_LAYOUT
from gowh.warehouse.sources.annotations.layout import Layout, find_layout
from gowh.warehouse.sources.text import InputFile
from gowh.warehouse.store.steps import run_step


def read_gene2go(con: DuckDBPyConnection, input_file: InputFile, taxon_id: int | None) -> None:
    layout = _require_layout(input_file, taxon_id)
    parameters = _build_parameters(layout, taxon_id, prefix="NCBIGene", id_space="NCBIGene")
    for step in ("split_table", "from_table"):
        run_step(con, f"annotations/{step}", **parameters)


def read_annotation_table(
    con: DuckDBPyConnection, input_file: InputFile, taxon_id: int | None
) -> None:
    layout = _require_layout(input_file, taxon_id)
    if layout.ignored_columns:
        log.warning(
            f"{input_file.name}: the genes are read from column {layout.fields['gene']}. "
            f"These columns are not read: {', '.join(layout.ignored_columns)}."
        )
    # A table often has few rows. A separate id space keeps it from replacing the present snapshot.
    parameters = _build_parameters(layout, taxon_id, prefix="local", id_space="table")
    for step in ("split_table", "extract_genes", "from_table"):
        run_step(con, f"annotations/{step}", **parameters)


def _require_layout(input_file: InputFile, taxon_id: int | None) -> Layout:
    if not (layout := find_layout(input_file.first_chunk)):
        raise InvalidDataError("it has no annotation rows")
    if "taxon" not in layout.fields and not taxon_id:
        raise InvalidDataError("it names no species; give one NCBI taxon id with --taxon")
    return layout


def _build_parameters(
    layout: Layout, taxon_id: int | None, prefix: str, id_space: str
) -> dict[str, object]:
    """Return the parameters of the table steps. An absent field has the column index 0."""
    known = layout.known
    return {
        **dict.fromkeys(FIELDS, 0),
        **layout.fields,
        "first_line": layout.first_line,
        "width": layout.width,
        "min_column_count": layout.min_column_count,
        "list_columns": layout.term_columns.lists,
        "labelled_columns": layout.term_columns.labelled,
        "is_generic": known is GENERIC_LAYOUT,
        "tool": known.name if known.is_tool else None,
        "has_bare_ids": known.has_bare_ids,
        "is_gene_set": known.is_gene_set,
        "term_candidate": TERM_CANDIDATE,
        "placeholders": list(PLACEHOLDERS),
        "prefix": prefix,
        "id_space": id_space,
        "taxon_id": taxon_id,
    }
