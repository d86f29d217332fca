"""Detects a table of all the genes that an experiment tested, as opposed to a list of its hits."""

import math
import re
from collections.abc import Sequence
from statistics import median
from typing import Literal, NamedTuple

from gowh.warehouse.sources.gene_column_selection import LABEL_NAME
from gowh.warehouse.sources.typed_column import (
    MISSING_VALUES,
    NOT_SIGNIFICANT,
    Column,
)

# The largest cutoffs in common use.
MAX_RAW_P_VALUE = 0.1
MAX_ADJUSTED_P_VALUE = 0.25
# A list of hits may include a few controls or genes that were added manually.
MAX_NON_HIT_FRACTION = 0.05
MIN_RANKING_ROWS = 8
# From this size on, the distribution of scores is evidence regardless of their unit.
MIN_DISTRIBUTION_ROWS = 100
MIN_GENOME_WIDE_ROWS = 5000
MIN_LOG_FOLD_CHANGE = 0.5
MIN_TEST_STATISTIC = 1.6
MIN_LARGEST_READ_COUNT = 50

# The patterns apply to `Column.key`.
ADJUSTED_P_NAME = re.compile(
    r"padj|adj(usted)?p|pval(ue)?s?(adj|corr)|pcorr|correctedp|fdr|falsediscovery|qval|fwer"
    r"|bonferroni|benjamini|^(q|p?bh|holm|svalue|lfsr)$"
)
RAW_P_NAME = re.compile(r"pval|pwert|^((raw|nominal)?p(raw)?|pr[tzf]|prchisq?)$|log(10)?p$")
FLAG_NAME = re.compile(
    r"signif|regul|diff|direction|^(is)?(sig|de|deg|dge|hit|selected)(gene|flag|status)?s?$"
    r"|^(flag|threshold|change|status|call|reject(ed)?|pass(ed)?)$"
)
FOLD_CHANGE_NAME = re.compile(r"fold|ratio(?!n)|l(og)?2?fc(?!se)|^fc|fc$")
TEST_STATISTIC_NAME = re.compile(r"(wald|test|[tz])?stat(istic)?s?|[tz](score|value)?|wald")
SCORE_NAME = re.compile(r"score|rank|metric|weight|^value$")
COUNT_NAME = re.compile(r"count|reads|tpm|[fr]pkm|cpm")
ANNOTATION_NAME = re.compile(
    r"start|end(bp)?$|stop|length|width|position|^pos$|pct|basemean|aveexpr|logcpm|lfcse|year|tax"
    r"|id$|distance|content|(transcript|exon|peak)count"
)
NEGATIVE_FLAG = re.compile(rf"false|falsch|faux|f|n|0([.,]0+)?|{NOT_SIGNIFICANT.pattern}", re.I)


class TestedGenesEvidence(NamedTuple):
    """`columns` show that the table is unfiltered; `description` names their values."""

    kind: Literal["flag", "p_value", "ranking", "counts"]
    columns: list[Column]
    description: str


def detect_tested_genes(columns: list[Column]) -> TestedGenesEvidence | None:
    """Return evidence that the table has non-hits, or None. `columns` excludes gene columns."""
    # R and pandas write the row numbers first, without a name.
    columns = [
        c for c in columns if c.index or c.name or not (c.type == "integer" or c.is_row_counter)
    ]
    p_value_columns = find_p_value_columns(columns)
    if p_value_columns:
        return _detect_p_values(p_value_columns) or _detect_flags(columns, has_p_values=True)
    numeric_columns = [
        column
        for column in columns
        if column.type in ("integer", "number") and not LABEL_NAME.fullmatch(column.key)
    ]
    if evidence := _detect_flags(columns, has_p_values=False):
        return evidence
    if any(map(_is_thresholded, numeric_columns)):
        return None
    return _detect_counts(numeric_columns) or _detect_ranking(numeric_columns)


def find_p_value_columns(columns: list[Column]) -> list[Column]:
    numeric_columns = [column for column in columns if column.type in ("number", "integer", "flag")]
    named_columns = [
        column
        for column in numeric_columns
        if ADJUSTED_P_NAME.search(column.key)
        or RAW_P_NAME.search(column.key)
        or re.match(r"(?i)p[\W_]", column.name)
        if column.numbers and ("log" in column.key or _contains_probabilities(column))
    ]
    # Without a header, DESeq2, edgeR and limma have P-values as their last probabilities.
    unnamed_columns = [
        column
        for column in numeric_columns
        if not column.name and column.type == "number" and _contains_probabilities(column)
    ]
    return named_columns or unnamed_columns[-2:]


def _contains_probabilities(column: Column) -> bool:
    return all(0 <= number <= 1 for number in column.numbers)


def _detect_p_values(columns: list[Column]) -> TestedGenesEvidence | None:
    """Return evidence if too many rows exceed the P-value cutoffs of `columns`.

    Hits pass the cutoff of one column, or an adjusted cutoff in any of several contrasts.
    """
    adjusted_columns = [column for column in columns if ADJUSTED_P_NAME.search(column.key)]
    row_count = len(columns[0].cells)
    non_hits = {column.index: _find_non_hit_rows(column) for column in columns}
    non_hit_sets = list(non_hits.values())
    if adjusted_columns:
        non_hit_sets.append(set.intersection(*(non_hits[c.index] for c in adjusted_columns)))
    if min(map(len, non_hit_sets)) <= MAX_NON_HIT_FRACTION * row_count:
        return None
    column = adjusted_columns[0] if adjusted_columns else columns[-1]
    cells = [column.cells[index] for index in sorted(non_hits[column.index])]
    return TestedGenesEvidence(
        "p_value",
        [column],
        f"in {len(cells):,} of its {row_count:,} rows the P-value in '{column.title}' is missing "
        f"or over {_get_cutoff(column)} ({_format_examples(cells)})",
    )


def _get_cutoff(column: Column) -> float:
    return MAX_ADJUSTED_P_VALUE if ADJUSTED_P_NAME.search(column.key) else MAX_RAW_P_VALUE


def parse_p_values(column: Column) -> list[float | None]:
    """Return a probability for each row, also if `column` has logarithms."""
    numbers = column.row_numbers
    if not re.search(r"log(10)?(adj|[pq]|fdr)", column.key):
        return numbers
    return [None if number is None else 10 ** -abs(number) for number in numbers]


def _find_non_hit_rows(column: Column) -> set[int]:
    cutoff, p_values = _get_cutoff(column), parse_p_values(column)
    return {index for index, p in enumerate(p_values) if p is None or p > cutoff}


def _detect_flags(columns: list[Column], has_p_values: bool) -> TestedGenesEvidence | None:
    has_only_flags = all(column.type in ("flag", "empty") for column in columns)
    for column in columns:
        has_flag_name = bool(FLAG_NAME.search(column.key))
        if column.type == "flag":
            # Beside P-values, or under another name, a flag can be any property of a hit.
            if has_p_values and re.match("(is)?(up|down)", column.key):
                continue
            is_implicit = not has_p_values and (has_only_flags or not column.name)
            if not (has_flag_name or (is_implicit and not LABEL_NAME.fullmatch(column.key))):
                continue
        elif column.type != "label" and not (
            has_flag_name and column.type in ("id", "description")
        ):
            continue
        marks_hits_only = not has_p_values and has_flag_name
        cells = [
            cell
            for cell in column.cells
            if NEGATIVE_FLAG.fullmatch(cell)
            # Perseus marks hits with `+` and leaves the other cells empty.
            or (cell in MISSING_VALUES and ("sig" in column.key or marks_hits_only))
        ]
        if cells:
            return TestedGenesEvidence(
                "flag",
                [column],
                f"'{column.title}' marks {len(cells):,} of its {len(column.cells):,} rows as not "
                f"significant ({_format_examples(cells)})",
            )
    return None


def _get_scores(column: Column) -> list[float]:
    """Return the numbers, with plain fold changes converted to log2 so that 0 means no change."""
    numbers = column.numbers
    is_ratio = FOLD_CHANGE_NAME.search(column.key) and not re.search(r"log|l2?fc", column.key)
    return list(map(math.log2, numbers)) if is_ratio and min(numbers) > 0 else numbers


def _is_thresholded(column: Column) -> bool:
    """Return whether `column` has effect sizes, none of which is near 0."""
    if TEST_STATISTIC_NAME.fullmatch(column.key):
        is_genome_wide = len(column.numbers) >= MIN_GENOME_WIDE_ROWS
        return not is_genome_wide and min(map(abs, column.numbers)) >= MIN_TEST_STATISTIC
    return bool(FOLD_CHANGE_NAME.search(column.key)) and (
        min(map(abs, _get_scores(column))) >= MIN_LOG_FOLD_CHANGE
    )


def _detect_ranking(columns: list[Column]) -> TestedGenesEvidence | None:
    for column in columns:
        if "distance" not in column.key and _is_ranking(column):
            numbers = column.numbers
            return TestedGenesEvidence(
                "ranking",
                [column],
                f"'{column.title}' ranks its {len(column.cells):,} rows, from "
                f"{min(numbers):g} to {max(numbers):g}, with median {median(numbers):g}",
            )
    return None


def _is_ranking(column: Column) -> bool:
    """Return whether `column` ranks all tested genes: their scores have no gap around 0."""
    scores = _get_scores(column)
    if len(scores) < MIN_RANKING_ROWS or len(set(scores)) < 3:
        return False
    magnitudes = list(map(abs, scores))
    is_statistic = bool(TEST_STATISTIC_NAME.fullmatch(column.key))
    is_large = len(scores) >= MIN_DISTRIBUTION_ROWS
    near_zero_threshold = median(magnitudes) / 4
    if not is_large:
        near_zero_threshold = min(near_zero_threshold, 0.99)
    if is_statistic:
        near_zero_threshold = MIN_TEST_STATISTIC
    is_dense = sum(
        value <= near_zero_threshold for value in magnitudes
    ) > MAX_NON_HIT_FRACTION * len(scores)
    if min(scores) < 0 < max(scores) or is_statistic:
        # A genome-wide ranking can have a gap too, if it was filtered to the largest magnitudes.
        return is_dense or len(scores) >= MIN_GENOME_WIDE_ROWS
    if SCORE_NAME.search(column.key) or not column.name:
        reaches_zero = is_large and is_dense and min(magnitudes) < MIN_LOG_FOLD_CHANGE
        return len(scores) >= MIN_GENOME_WIDE_ROWS or reaches_zero
    return False


def _detect_counts(columns: list[Column]) -> TestedGenesEvidence | None:
    sample_columns = [
        column
        for column in columns
        if not any(
            pattern.search(column.key)
            for pattern in (ANNOTATION_NAME, FOLD_CHANGE_NAME, SCORE_NAME)
        )
        and not column.is_row_counter
        and (column.name or min(column.numbers) >= 0)
    ]
    # One column, as HTSeq writes it, is recognised by its name or its genes without reads.
    has_read_counts = any(
        (0 in column.numbers or COUNT_NAME.search(column.key))
        and max(column.numbers) >= MIN_LARGEST_READ_COUNT
        for column in sample_columns
    )
    if len(sample_columns) < 2 and not has_read_counts:
        return None
    titles = _format_examples([column.title for column in sample_columns])
    return TestedGenesEvidence(
        "counts",
        sample_columns,
        f"it has counts or expression values ({_format_examples(sample_columns[0].values)}) in "
        f"{titles}, and no P-value or fold change",
    )


def _format_examples(cells: Sequence[str]) -> str:
    distinct_cells = list(dict.fromkeys(cells))
    return ", ".join(map(repr, distinct_cells[:3])) + ", ..." * (len(distinct_cells) > 3)
