"""Finds the statistics and the grouping column of a table of experimental results."""

import math
import re
from collections.abc import Sequence

from gowh.warehouse.errors import InvalidDataError
from gowh.warehouse.sources.tested_genes import (
    ADJUSTED_P_NAME,
    FOLD_CHANGE_NAME,
    TEST_STATISTIC_NAME,
    find_p_value_columns,
    parse_p_values,
)
from gowh.warehouse.sources.typed_column import NOT_SIGNIFICANT, Column

# The patterns apply to `Column.key`.
CLUSTER_NAME = re.compile(r"(seurat)?clusters?(id|name)?|leiden|louvain|celltype|group|module")
CONTRAST_NAME = re.compile(r"(contrast|comparison)s?(id|name)?")
LOGARITHM_NAME = re.compile(r"log|l2?fc")
DIRECTION = re.compile(r"(?P<up>up|\+1?$|incr|pos)|(?P<down>down|-1(\.0+)?$|decr|neg)", re.I)
# DESeq2's columns, as Galaxy writes them without a header.
GALAXY_COLUMN_COUNT, GALAXY_FOLD_CHANGE_INDEX = 7, 2
MIN_SIGN_AGREEMENT = 0.95

Numbers = list[float | None]


def _require_one_column(columns: Sequence[Column], content: str, option: str) -> Column:
    if len(columns) > 1:
        titles = ", ".join(repr(column.title) for column in columns)
        raise InvalidDataError(f"it has several columns of {content}: {titles}; choose {option}")
    return columns[0]


def is_adjusted(column: Column) -> bool:
    """Without a header, the last P-values are the adjusted ones."""
    return not column.name or bool(ADJUSTED_P_NAME.search(column.key))


def find_p_column(columns: list[Column], prefers_adjusted: bool = True) -> Column | None:
    candidates = find_p_value_columns(columns)
    if candidates and not candidates[0].name:
        return candidates[-1 if prefers_adjusted else 0]
    preferred = [column for column in candidates if is_adjusted(column) == prefers_adjusted]
    if not candidates:
        return None
    return _require_one_column(preferred or candidates, "P-values", "--p-column")


def find_fold_change_column(columns: list[Column]) -> Column | None:
    """Return the first column of fold changes, if all others agree with it in sign."""
    if len(columns) == GALAXY_COLUMN_COUNT - 1 and not any(column.name for column in columns):
        return next((c for c in columns if c.index == GALAXY_FOLD_CHANGE_INDEX), None)
    candidates = [
        column
        for column in columns
        if column.numbers
        and FOLD_CHANGE_NAME.search(column.key)
        and not re.search("abs|se$|stderr", column.key)
    ]
    candidates = [c for c in candidates if LOGARITHM_NAME.search(c.key)] or candidates
    for other in candidates[1:]:
        pairs = zip(parse_fold_changes(candidates[0]), parse_fold_changes(other), strict=True)
        agreements = [a * b > 0 for a, b in pairs if a and b]
        if sum(agreements) < MIN_SIGN_AGREEMENT * len(agreements):
            _require_one_column(candidates, "fold changes", "--fold-change-column")
    return candidates[0] if candidates else None


def parse_fold_changes(column: Column) -> Numbers:
    """Return log2 fold changes. A plain one is a ratio or, if any is negative, a signed ratio."""
    numbers = column.row_numbers
    has_ratios = min(column.numbers) >= 0 or min(map(abs, column.numbers)) >= 1
    if LOGARITHM_NAME.search(column.key) or not (
        FOLD_CHANGE_NAME.search(column.key) and has_ratios
    ):
        return numbers
    return [
        None if ratio is None else math.log2(abs(ratio) or 1e-300) * (-1 if ratio < 0 else 1)
        for ratio in numbers
    ]


def find_statistic_column(columns: list[Column]) -> Column | None:
    """Return a signed test statistic. Scanpy calls it `scores`."""
    candidates = [
        column
        for column in columns
        if (TEST_STATISTIC_NAME.fullmatch(column.key) or column.key == "scores")
        and min(column.numbers, default=0) < 0
    ]
    return _require_one_column(candidates, "test statistics", "--rank") if candidates else None


def compute_signed_significance(p_column: Column, fold_change_column: Column | None) -> Numbers:
    """Return -log10 P, with the sign of the fold change. A P-value of 0 gives infinity."""
    signs: Numbers = [1.0] * len(p_column.cells)
    if fold_change_column:
        signs = parse_fold_changes(fold_change_column)
    return [
        None
        if p is None or sign is None
        else math.copysign(-math.log10(p) if p else math.inf, sign)
        for p, sign in zip(parse_p_values(p_column), signs, strict=True)
    ]


def find_group_column(columns: list[Column]) -> Column | None:
    """Return the column of clusters or contrasts. `group` may also hold up, down and NS."""
    candidates = [
        column
        for column in columns
        if (CLUSTER_NAME.fullmatch(column.key) or CONTRAST_NAME.fullmatch(column.key))
        and len(labels := set(column.values)) > 1
        and not all(DIRECTION.match(label) or NOT_SIGNIFICANT.fullmatch(label) for label in labels)
    ]
    if any(column.key == "cluster" for column in candidates):
        candidates = [c for c in candidates if c.key == "cluster" or CONTRAST_NAME.fullmatch(c.key)]
    return _require_one_column(candidates, "groups", "--by") if candidates else None
