"""Infers the type of a gene table's column from its cells."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from gowh.warehouse.errors import InvalidDataError, format_truncated_list
from gowh.warehouse.sources.table import NULL_STRINGS

ColumnType = Literal["empty", "flag", "integer", "number", "date", "label", "description", "id"]

# Not a date such as 01.03.2024. Spreadsheets can write a negative number as `(1.5)` or `1.5-`.
NUMBER = re.compile(
    r"(?!\d\d?\.\d\d?\.\d+$)[<>(]? ?[-+\u2212]?([.,]?\d([\d.,]| \d{3})*(e[-+]?\d+)?%?|inf)[-)]?",
    re.IGNORECASE,
)
PLAIN_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?")
INTEGER = re.compile(r"\d{1,12}(\.0)?|\de\+0\d")  # R writes 100000 as 1e+05.
DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}([ T][\d:.]+)?")
FLAG = re.compile(r"(?i:true|false|yes|no|wahr|falsch|vrai|faux)|[TFYN]|-?[01]([.,]0+)?")
NOT_SIGNIFICANT = re.compile(
    r"n\.?s\.?|no|not|none|stable|normal|neutral|un(changed|regulated)|insig\w*"
    r"|no[nt]?[\W_]?(sig|de|diff|change|regul).*",
    re.IGNORECASE,
)
LABEL = re.compile(
    rf"{NOT_SIGNIFICANT.pattern}|(up|down)([\W_]?reg\w*)?|sig(nificant)?|degs?|ok|notest|[+*]+"
    r"|protein.coding|\w*pseudo(gene)?|[a-z_]{1,8}rna|antisense|chr(\d+|[xym]|mt|[23][lr])"
    r"|(cluster|group|module)[\W_]?\w{1,3}",
    re.IGNORECASE,
)
# Two or more words, of which one is too long for a symbol in lower case.
DESCRIPTION = re.compile(r"(?=.* ).*\b([a-z]{5}|[A-Z][a-z]{6}).*")
# Each group is a namespace. The ids in none of them are symbols.
ACCESSION = re.compile(
    r"(ENS[A-Z]*G\d.*)|(ENS[A-Z]*T\d.*)|(ENS[A-Z]*P\d.*)|([NX][MR]_\d.*)|([NX]P_\d.*)"
    r"|((?:FBgn|WBGene|HGNC:|MGI:|ZDB-GENE-|SGD:|S0000)\w.*)|((?i:AT[1-5CM]G)\d{5}.*)"
    r"|(Y[A-P][LR]\d{3}[WC].*)|(\d+_\w*at|ILMN_\d+)"
    r"|((?:UniProtKB:)?(?:[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2})(?:-\d+)?)"
)
SAMPLE_SIZE = 1000
# Ignored when a type is inferred. Only BLANKS are dropped from a list, as `nan` is a fly gene.
MISSING_VALUES = frozenset((*NULL_STRINGS, "nan", "None", "null", "<NA>", ".", "#NUM!", "#DIV/0!"))


@dataclass(frozen=True)
class Column:
    """`index` counts from 0. `name` is empty if the column has no header."""

    index: int
    name: str
    cells: Sequence[str]

    @property
    def title(self) -> str:
        return self.name or f"column {self.index + 1}"

    @cached_property
    def key(self) -> str:
        """The name's letters and digits, in lower case."""
        return re.sub(r"[\W_]", "", self.name).lower()

    @cached_property
    def values(self) -> list[str]:
        return [cell for cell in self.cells if cell not in MISSING_VALUES]

    @cached_property
    def row_numbers(self) -> list[float | None]:
        return list(map(parse_number, self.cells))

    @cached_property
    def numbers(self) -> list[float]:
        return [number for number in self.row_numbers if number is not None]

    @cached_property
    def type(self) -> ColumnType:
        if not self.values:
            return "empty"
        if all(map(FLAG.fullmatch, self.values)):
            return "flag"
        if all(map(DATE.fullmatch, self.values)):
            return "date"
        if (numeric_fraction := self._get_fraction(NUMBER.fullmatch)) > 0.5:
            if not all(map(INTEGER.fullmatch, filter(NUMBER.fullmatch, set(self.values)))):
                return "number"
            if numeric_fraction > 0.8:  # Below that, they are Entrez ids among symbols.
                return "integer"
        if self._get_fraction(LABEL.fullmatch) > 0.8:
            return "label"
        return "description" if self._get_fraction(DESCRIPTION.fullmatch) > 0.5 else "id"

    @cached_property
    def namespace(self) -> int | None:
        """The group of ACCESSION that nearly all values match, if any."""
        groups = [match.lastindex for match in map(ACCESSION.fullmatch, self._sample) if match]
        group = max(set(groups), key=groups.count, default=None)
        return group if groups.count(group) > 0.8 * len(self._sample) else None

    @cached_property
    def is_row_counter(self) -> bool:
        """Whether the values are consecutive integers."""
        if self.type not in ("integer", "flag") or (first := parse_number(self.values[0])) is None:
            return False
        is_consecutive = all(parse_number(v) == first + i for i, v in enumerate(self.values))
        return is_consecutive and (len(self.values) > 2 or first <= 1)

    @property
    def has_mostly_spaces(self) -> bool:
        return self._get_fraction(lambda value: " " in value) > 0.5

    @cached_property
    def _sample(self) -> list[str]:
        return self.values[:: len(self.values) // SAMPLE_SIZE + 1]

    def _get_fraction(self, predicate: Callable[[str], object]) -> float:
        return sum(map(bool, map(predicate, self._sample))) / max(len(self._sample), 1)


def find_column(columns: Sequence[Column], name: str, option: str) -> Column:
    """Return the column that has this title, this title in any spelling, or this number from 1."""
    key = Column(0, name, ()).key
    matches = (
        [column for column in columns if column.title == name]
        or [column for column in columns if key and column.key == key]
        or [column for column in columns if str(column.index + 1) == name]
    )
    if not matches:
        titles = format_truncated_list([repr(column.title) for column in columns])
        raise InvalidDataError(f"{option} {name[:60]!r} is none of its columns: {titles}")
    return matches[0]


def parse_number(cell: str) -> float | None:
    """Parse `0,5`, `5.00E-01`, `50%`, `(0.5)`, `<0.5` or `1,234.5`; otherwise return None."""
    if PLAIN_NUMBER.fullmatch(cell):
        return float(cell)
    if not NUMBER.fullmatch(cell):
        return None
    text = re.sub(r"[<>() %]|-$", "", cell).replace("\u2212", "-").replace(",", ".")
    integer_part, point, fraction = text.rpartition(".")
    try:
        number = float(integer_part.replace(".", "") + point + fraction)
    except ValueError:
        return None
    sign = -1 if cell.endswith((")", "-")) else 1
    return sign * number / (100 if "%" in cell else 1)
