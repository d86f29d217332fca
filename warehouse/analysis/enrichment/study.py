"""Derives the gene lists or the rankings to test from a list or a table of results."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from gowh.warehouse.analysis.enrichment.python_inputs import LIST_COLUMN, SCORE_COLUMN
from gowh.warehouse.analysis.enrichment.settings import DEFAULT_MAX_P, EnrichSettings
from gowh.warehouse.errors import InvalidDataError, add_error_context
from gowh.warehouse.log import log
from gowh.warehouse.sources import result_columns
from gowh.warehouse.sources.gene_list import GeneTable, build_gene_table, read_gene_table
from gowh.warehouse.sources.result_columns import CLUSTER_NAME, DIRECTION, Numbers
from gowh.warehouse.sources.tested_genes import (
    MAX_ADJUSTED_P_VALUE,
    MAX_NON_HIT_FRACTION,
    MIN_DISTRIBUTION_ROWS,
    NEGATIVE_FLAG,
    TestedGenesEvidence,
    detect_tested_genes,
    find_p_value_columns,
    parse_p_values,
)
from gowh.warehouse.sources.typed_column import MISSING_VALUES, Column, find_column
lazy from gowh.warehouse.kernels.significance import adjust_p_values

MAX_LIST_COUNT = 500
# Columns that Seurat and Scanpy write.
MARKER_COLUMN_NAME = re.compile(r"pct|avglog|logfoldchanges$")


class Study(NamedTuple):
    """Rows index the cells of `entries`. The one list of a plain file has the name ''."""

    entries: dict[str, Sequence[str]]
    rows_by_list: dict[str, list[int]]
    # For rankings, the score of each row.
    scores: Numbers | None = None
    # The rows that are the default background, if the table has non-hits.
    tested_rows: list[int] | None = None
    # The columns and thresholds that were used, as a sentence.
    description: str | None = None


def read_study(settings: EnrichSettings) -> Study:
    source = settings.genes
    if isinstance(source, list):
        if settings.method == "gsea" or settings.rank:
            raise InvalidDataError("gsea requires a score for each gene: give a Series or a table.")
        return Study({"gene": source}, {"": list(range(len(source)))})
    if isinstance(source, str):
        table = read_gene_table(source, settings.gene_column)
    with add_error_context(f"Cannot test {source if isinstance(source, str) else 'the table'}"):
        if isinstance(source, dict):
            columns = [Column(index, *item) for index, item in enumerate(source.items())]
            if LIST_COLUMN in source:
                table = GeneTable(columns, columns[:1])
            else:
                table = build_gene_table(columns, settings.gene_column)
        return _StudyBuilder(table, settings).build_study()


class _StudyBuilder:
    def __init__(self, table: GeneTable, settings: EnrichSettings) -> None:
        self.settings, self.all_columns = settings, table.columns
        gene_indices = {column.index for column in table.gene_columns}
        self.columns = [column for column in table.columns if column.index not in gene_indices]
        self.group_column = self._find_group_column()
        self.columns = [column for column in self.columns if column is not self.group_column]
        gene_columns = [column for column in table.gene_columns if column is not self.group_column]
        self.entries = table._replace(gene_columns=gene_columns).list_entries()
        self.row_count = len(table.columns[0].cells)

    def build_study(self) -> Study:
        settings, evidence = self.settings, detect_tested_genes(self.columns)
        is_ranking = (
            (isinstance(settings.genes, str) and re.search(r"(?i)\.rnk(\.\w+)?$", settings.genes))
            or any(column.name == SCORE_COLUMN for column in self.columns)
            or (evidence and evidence.kind == "ranking")
        )
        has_threshold = settings.max_p is not None or settings.min_log_fold_change is not None
        has_list_option = settings.method or has_threshold or settings.p_column
        if settings.rank or settings.method == "gsea" or (is_ranking and not has_list_option):
            return self._build_rankings()
        if evidence and evidence.kind in ("ranking", "counts") and not has_threshold:
            raise InvalidDataError(
                f"{evidence.description}, so it looks like all the tested genes; "
                + (
                    "use --method gsea, or select the hits with --min-log-fold-change"
                    if evidence.kind == "ranking"
                    else "give the results of a test on them, or choose --rank COLUMN"
                )
                + " (to test every row, keep only the gene column)"
            )
        return self._build_lists(evidence, has_threshold)

    def _choose_column(
        self, name: str | None, option: str, detect: Callable[[list[Column]], Column | None]
    ) -> Column | None:
        """Return the numeric column `name`, or else the detected one."""
        if name is None:
            return detect(self.columns)
        if not (column := find_column(self.all_columns, name, option)).numbers:
            raise InvalidDataError(f"{option} {column.title!r} has no numbers")
        return column

    def _choose_fold_changes(self) -> Column | None:
        name, detect = self.settings.fold_change_column, result_columns.find_fold_change_column
        return self._choose_column(name, "--fold-change-column", detect)

    def _find_group_column(self) -> Column | None:
        if (name := self.settings.by) is not None:
            return None if name.lower() == "none" else find_column(self.all_columns, name, "--by")
        named_lists = [column for column in self.columns if column.name == LIST_COLUMN]
        return named_lists[0] if named_lists else result_columns.find_group_column(self.columns)

    def _group_rows(self, rows: Sequence[int]) -> dict[str, list[int]]:
        """Return `rows` by the value of the group column, in the order of the table."""
        if not (column := self.group_column):
            return {"": list(rows)}
        groups: dict[str, list[int]] = {
            cell: [] for cell in column.cells if cell not in MISSING_VALUES
        }
        if len(groups) > MAX_LIST_COUNT:
            raise InvalidDataError(
                f"{column.title!r} has {len(groups):,} values, and the limit is {MAX_LIST_COUNT} "
                "lists; `--by none` pools them"
            )
        for row in rows:
            groups.get(column.cells[row], []).append(row)
        return {" ".join(name.split()): group for name, group in groups.items()}

    def _describe_groups(self) -> str:
        column = self.group_column
        has_note = column and column.name != LIST_COLUMN
        return f" Each value of {column.title!r} is a list (--by)." if column and has_note else ""

    def _build_rankings(self) -> Study:
        scores, source = self._choose_scores()
        groups = self._group_rows([row for row, score in enumerate(scores) if score is not None])
        description = f"The genes are ranked by {source} (--rank).{self._describe_groups()}"
        return Study(self.entries, groups, scores, description=description)

    def _choose_scores(self) -> tuple[Numbers, str]:
        def detect_scores(columns: list[Column]) -> Column | None:
            numeric_columns = [c for c in columns if c.numbers and not c.is_row_counter]
            column = (
                result_columns.find_statistic_column(columns)
                or result_columns.find_p_column(columns, prefers_adjusted=False)
                or result_columns.find_fold_change_column(columns)
            )
            if column or len(numeric_columns) == 1:
                return column or numeric_columns[0]
            titles = ", ".join(repr(column.title) for column in numeric_columns)
            raise InvalidDataError(
                f"it has several columns of numbers: {titles}; choose --rank"
                if titles
                else "it has no column of scores, which gsea requires"
            )

        name = self.settings.rank or self.settings.p_column
        option = "--rank" if self.settings.rank else "--p-column"
        column = self._choose_column(name, option, detect_scores)
        assert column, "detect_scores returns a column or raises"
        is_only_column = len(self.columns) == 1 and not column.name
        if is_only_column or not find_p_value_columns([column]):
            return result_columns.parse_fold_changes(column), repr(column.title)
        fold_changes = self._choose_fold_changes()
        sign = f", with the sign of {fold_changes.title!r}" if fold_changes else ""
        scores = result_columns.compute_signed_significance(column, fold_changes)
        return scores, f"-log10 of {column.title!r}{sign}"

    def _build_lists(self, evidence: TestedGenesEvidence | None, has_threshold: bool) -> Study:
        settings, rows = self.settings, list(range(self.row_count))
        has_selection = evidence or has_threshold or settings.p_column or self._has_weak_hits()
        if not (has_selection or self.group_column or settings.direction):
            return Study(self.entries, {"": rows}, description=self._describe_pooled_hits())
        tested_rows, hits, rules = rows, rows, []
        sign_column = fold_column = self._choose_fold_changes()
        changes = result_columns.parse_fold_changes(fold_column) if fold_column else None
        if evidence and evidence.kind == "flag" and not (settings.max_p or settings.p_column):
            [column] = evidence.columns
            hits = [row for row in rows if _is_hit_flag(column.cells[row])]
            rules.append(f"are marked in {column.title!r}")
            changes, sign_column = changes or _parse_directions(column), fold_column or column
        elif has_selection and (selection := self._select_by_p_value(is_whole=bool(evidence))):
            tested_rows, hits, rule = selection
            rules.append(rule)
        if minimum := settings.min_log_fold_change:
            if not (fold_column and changes):
                raise InvalidDataError("it has no fold changes; choose --fold-change-column")
            hits = [row for row in hits if abs(changes[row] or 0) >= minimum]
            rules.append(
                f"have an absolute log2 fold change of at least {minimum:g} (--min-log-fold-change)"
            )
        description = f"Hits {' and '.join(rules)}." if rules else ""
        groups, direction = self._group_rows(hits), self._choose_direction(changes)
        if changes and sign_column and direction != "pooled":
            groups = _split_by_direction(groups, changes, direction)
            action = "split them into up and down" if direction == "split" else f"keep {direction}"
            description += f" The signs of {sign_column.title!r} {action} (--direction)."
        description = (description + self._describe_groups()).strip()
        if not any(groups.values()):
            raise InvalidDataError(
                f"none of its {self.row_count:,} rows is a hit. {description} "
                "--method gsea needs no threshold"
            )
        # If the P-values show only hits, a flag that marks some of them makes no background.
        if not evidence or (evidence.kind == "flag" and find_p_value_columns(self.columns)):
            return Study(self.entries, groups, description=description)
        magnitudes = [abs(change) for change in changes or () if change is not None]
        if fold_column and len(magnitudes) >= MIN_DISTRIBUTION_ROWS and min(magnitudes) >= 0.1:
            log.warning(
                f"No row of {fold_column.title!r} is near 0, so the table was filtered by fold "
                "change and lacks most tested genes. Give those as --background."
            )
        return Study(self.entries, groups, None, tested_rows, description)

    def _has_weak_hits(self) -> bool:
        """Return whether adjusted P-values show non-hits. Seurat filters by the raw ones."""
        columns = list(filter(result_columns.is_adjusted, find_p_value_columns(self.columns)))
        if len(columns) != 1:
            return False
        weak_count = sum((p or 0) > MAX_ADJUSTED_P_VALUE for p in parse_p_values(columns[0]))
        return bool(self.group_column) or weak_count > MAX_NON_HIT_FRACTION * self.row_count

    def _describe_pooled_hits(self) -> str | None:
        try:
            column = self._choose_fold_changes()
        except InvalidDataError:
            return None
        changes = list(filter(None, result_columns.parse_fold_changes(column))) if column else []
        if not min(changes, default=0) < 0 < max(changes, default=0):
            return None
        return "Every row is a hit. `--direction split` tests up and down separately."

    def _select_by_p_value(self, is_whole: bool) -> tuple[list[int], list[int], str] | None:
        """Return the rows that have a P-value, the hits, and the rule."""
        settings = self.settings
        column = self._choose_column(settings.p_column, "--p-column", result_columns.find_p_column)
        if not column:
            if settings.max_p is not None:
                raise InvalidDataError("it has no P-values; choose --p-column")
            return None
        p_values = {row: p for row, p in enumerate(parse_p_values(column)) if p is not None}
        if not all(0 <= p <= 1 for p in p_values.values()):
            raise InvalidDataError(f"--p-column {column.title!r} has values outside 0 to 1")
        label = repr(column.title)
        # The adjustment needs the P-values of all tested genes.
        if is_whole and not (settings.p_column or result_columns.is_adjusted(column)):
            label += ", after Benjamini-Hochberg adjustment (--p-column prevents it),"
            for group in filter(None, self._group_rows(list(p_values)).values()):
                adjusted = adjust_p_values([p_values[row] for row in group]).tolist()
                p_values.update(zip(group, adjusted, strict=True))
        max_p = DEFAULT_MAX_P if settings.max_p is None else settings.max_p
        hits = [row for row, p in p_values.items() if p <= max_p]
        return list(p_values), hits, f"have {label} of at most {max_p:g} (--max-p)"

    def _choose_direction(self, changes: Numbers | None) -> str:
        direction, column = self.settings.direction, self.group_column
        if direction not in (None, "pooled") and not changes:
            raise InvalidDataError("it has no fold changes; choose --fold-change-column")
        if direction or not (column and CLUSTER_NAME.fullmatch(column.key)):
            return direction or "split"
        # A table of markers compares each cluster with the rest. Any other assigns genes to groups.
        genes = list(filter(None, next(iter(self.entries.values()))))
        has_markers = len(set(genes)) < 0.9 * len(genes) or any(
            MARKER_COLUMN_NAME.match(other.key) for other in self.columns
        )
        return "up" if has_markers else "pooled"


def _is_hit_flag(cell: str) -> bool:
    return cell not in MISSING_VALUES and not NEGATIVE_FLAG.fullmatch(cell)


def _parse_directions(column: Column) -> Numbers | None:
    """Return 1 for up and -1 for down, if `column` has hits that are down."""
    matches = [DIRECTION.match("up" if cell == "1" else cell) for cell in column.cells]
    signs: Numbers = [(1.0 if match["up"] else -1.0) if match else None for match in matches]
    return signs if -1 in signs else None


def _split_by_direction(
    groups: dict[str, list[int]], changes: Numbers, direction: str
) -> dict[str, list[int]]:
    lists: dict[str, list[int]] = {}
    for name, rows in groups.items():
        for side, sign in ("up", 1), ("down", -1):
            if direction in (side, "split"):
                label = name if name and direction != "split" else f"{name} {side}".strip()
                lists[label] = [row for row in rows if sign * (changes[row] or 0) > 0]
    return lists
