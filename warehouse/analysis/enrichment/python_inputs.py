"""Converts a DataFrame, a Series or a dict to the cells of a table."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

lazy from numpy import bool_
lazy from pandas import DataFrame, Series

from gowh.warehouse.analysis.settings import parse_gene_list
from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.sources.tested_genes import (
    FOLD_CHANGE_NAME,
    MIN_GENOME_WIDE_ROWS,
    MIN_LOG_FOLD_CHANGE,
    find_p_value_columns,
)
from gowh.warehouse.sources.typed_column import Column

# The names of the columns that stand for the keys of a dict of lists, and for a Series' values.
LIST_COLUMN, SCORE_COLUMN = "list name", "ranking score"


def convert_to_columns(value: Any) -> dict[str, list[str]] | None:
    """Return the cells by column name, or None if `value` is a plain list of genes."""
    if isinstance(value, Mapping):
        if value and all(isinstance(score, Real | bool_ | None) for score in value.values()):
            return _convert_series(Series(value).rename(index=str).dropna().infer_objects())
        entries = {str(name): _list_entries(genes) for name, genes in value.items()}
        return {
            "gene": [gene for genes in entries.values() for gene in genes],
            LIST_COLUMN: [name for name, genes in entries.items() for _ in genes],
        }
    if isinstance(value, list | tuple | set):
        return None
    if isinstance(value, DataFrame):
        return _convert_frame(value)
    return _convert_series(value) if isinstance(value, Series) else None


def _list_entries(genes: Any) -> list[str]:
    if isinstance(genes, Mapping | Series) and convert_to_columns(genes):
        raise InvalidOptionError(
            "The values of a dict must be lists of genes. For several rankings, give a DataFrame "
            "with `by` and `rank`."
        )
    is_scalar = isinstance(genes, str) or not isinstance(genes, Iterable)
    return list(parse_gene_list([genes] if is_scalar else genes))


def _convert_series(series: Series[Any]) -> dict[str, list[str]] | None:
    """Return None unless the values are flags or scores, with the genes as the index."""
    numbers, has_text_index = series.dropna(), series.index.dtype.kind not in "iu"
    if numbers.empty or series.dtype.kind not in "biuf":
        return None
    # Entrez ids are positive whole numbers, and have the type float if one is missing.
    are_ids = series.dtype.kind != "b" and ((numbers % 1 == 0) & (numbers > 0)).all()
    if are_ids and not (has_text_index and series.dtype.kind == "f"):
        return None
    genes, values = _convert_frame(series.rename_axis("gene").reset_index(name="value")).values()
    return {"gene": genes, _name_values(numbers.astype(float), values): values}


def _name_values(numbers: Series[float], cells: list[str]) -> str:
    """Return the name under which the values are read as flags, P-values, hits or a ranking."""
    column = Column(1, str(numbers.name or "value"), cells)
    if numbers.isin([-1, 0, 1]).all():
        return "hit"
    if find_p_value_columns([column]):
        return column.name
    if numbers.name is None and numbers.between(0, 1).all():
        raise InvalidOptionError(
            "The values lie between 0 and 1. Give a Series named padj if they are P-values, or "
            "named score to rank the largest first."
        )
    has_gap = len(numbers) < MIN_GENOME_WIDE_ROWS and numbers.abs().min() >= MIN_LOG_FOLD_CHANGE
    return column.name if has_gap and FOLD_CHANGE_NAME.search(column.key) else SCORE_COLUMN


def _convert_frame(frame: DataFrame) -> dict[str, list[str]]:
    # An unnamed index of integers numbers the rows.
    if any(frame.index.names) or frame.index.dtype.kind not in "iu":
        is_unnamed = frame.index.names == [None]
        frame = frame.rename_axis("row names") if is_unnamed else frame
        frame = frame.reset_index(allow_duplicates=True)
    return {
        str(name): [
            "" if is_missing else str(cell).strip()
            for cell, is_missing in zip(column.tolist(), column.isna().tolist(), strict=True)
        ]
        for name, column in frame.items()
    }
