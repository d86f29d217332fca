"""Declares one option of a job, and converts the values that callers pass for it."""

import os
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from inspect import Parameter
from pathlib import Path
from types import NoneType
from typing import Any, Protocol, Union, get_args, get_origin

from gowh.warehouse.errors import InvalidOptionError, build_unknown_name_error

PathLike = str | os.PathLike[str]
REQUIRED = Parameter.empty
TYPE_DESCRIPTIONS = {
    bool: "True or False",
    int: "an integer",
    float: "a number",
    str: "a string",
    Path: "a path",
    date: "a date in the form YYYY-MM-DD",
}


class HasRunId(Protocol):
    @property
    def run_id(self) -> int: ...


@dataclass(kw_only=True)
class Option[Value, Input = Value]:
    """A descriptor of a `Settings` class. It accepts an `Input` and stores a `Value`.

    `Value` selects the conversion: a key of TYPE_DESCRIPTIONS, a `Sequence` of one for a
    repeatable option, or either with None. `parse` replaces the conversion, and must accept its
    own result. None always selects `default`.
    """

    help: str
    default: Any = REQUIRED
    # The public name, if it differs from the attribute's.
    alias: str | None = None
    choices: Sequence[str] = ()
    minimum: float | None = None
    maximum: float | None = None
    parse: Callable[[Any], Value] | None = None
    # False makes it a positional argument, which `is_variadic` repeats.
    kw_only: bool = True
    is_variadic: bool = False
    # Whether it is part of `run.parameters`.
    is_stored: bool = True
    metavar: str | None = None
    # The command line's flags, if they are not `--` and the public name.
    flags: Sequence[str] = ()

    def __set_name__(self, owner: type, attribute: str) -> None:
        self.attribute, self.name = attribute, self.alias or attribute
        if self.kw_only and not self.flags:
            self.flags = [f"--{self.name.replace('_', '-')}"]
        self.label = self.flags[0] if self.flags else self.metavar or self.name.upper()
        value_type, self.input_type = get_args(owner.__annotations__[attribute])
        if get_origin(value_type) is Union:
            value_type = next(member for member in get_args(value_type) if member is not NoneType)
        self.value_type = value_type
        self.is_repeatable = get_origin(value_type) in (Sequence, Mapping)
        self.item_type = get_args(value_type)[0] if self.is_repeatable else value_type

    def __get__(self, instance: object, owner: type) -> Value:
        value: Value = self.default if instance is None else vars(instance)[self.attribute]
        return value

    def __set__(self, instance: object, value: Input) -> None:
        vars(instance)[self.attribute] = self._convert_input(
            self.default if value is None else value
        )

    def _convert_input(self, value: Any) -> Any:
        if value is REQUIRED:
            raise InvalidOptionError(f"{self.label} is required.")
        if value is None:
            return None
        if self.parse:
            return self.parse(value)
        if not self.is_repeatable:
            return self._convert_item(value)
        items = list_items(value)
        if self.choices and not items:
            raise InvalidOptionError(f"{self.label} needs one of: {', '.join(self.choices)}.")
        converted = tuple(map(self._convert_item, items))
        return tuple(dict.fromkeys(converted)) if self.choices else converted

    def _convert_item(self, value: object) -> Any:
        item = convert_value(self.label, value, self.item_type)
        if self.choices:
            return parse_choice(f"value of {self.label}", item, self.choices)
        # Negated comparisons also reject NaN.
        if self.minimum is not None and not item >= self.minimum:
            raise InvalidOptionError(f"{self.label} must be at least {self.minimum:,}; got {item}.")
        if self.maximum is not None and not item <= self.maximum:
            raise InvalidOptionError(f"{self.label} must be at most {self.maximum:,}; got {item}.")
        # A stored path must stay valid for `gowh rerun` in another working directory.
        return item.absolute() if self.item_type is Path and self.is_stored else item


def convert_value(label: str, value: Any, expected_type: type) -> Any:
    """Return `value` as `expected_type`. NumPy scalars count as their Python equivalents."""
    if expected_type is not date and hasattr(value, "item") and getattr(value, "ndim", None) == 0:
        value = value.item()
    if isinstance(value, bool):
        if expected_type is bool:
            return value
    elif expected_type is bool and isinstance(value, int) and value in (0, 1):
        return bool(value)
    elif expected_type is int and isinstance(value, int):
        return value
    elif expected_type is float and isinstance(value, int | float):
        return float(value)
    elif expected_type is str and isinstance(value, str | int | date | os.PathLike):
        return os.fspath(value) if isinstance(value, os.PathLike) else str(value)
    elif expected_type is str and isinstance(value, float) and value.is_integer():
        return str(int(value))  # A pandas column of taxon ids with a NULL has floats.
    elif expected_type is Path and isinstance(value, str | os.PathLike) and value != "":
        return Path(value).expanduser()
    elif expected_type is date:
        try:
            return datetime.fromisoformat(str(value)).date()
        except ValueError:
            pass
    raise InvalidOptionError(
        f"{label} must be {TYPE_DESCRIPTIONS[expected_type]}; got {reprlib.repr(value)}."
    )


def list_items(value: Any) -> list[Any]:
    """Return the items of a scalar or of nested iterables. A string is a scalar."""
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        return [value]
    if getattr(value, "ndim", None) == 0:
        return [value]
    return [item for group in value for item in list_items(group)]


def parse_choice(kind: str, text: str, choices: Iterable[str]) -> str:
    """Return the member of `choices` that equals `text` in any letter case."""
    choices_by_key = {choice.lower(): choice for choice in choices}
    if text.lower() not in choices_by_key:
        error = build_unknown_name_error(kind, text, list(choices_by_key.values()))
        raise InvalidOptionError(*error.args)
    return choices_by_key[text.lower()]


def parse_run_id(run: object) -> int:
    """Return the run_id of a `gowh.Run`, an integer or a string of digits."""
    text = str(getattr(run, "run_id", run))
    if not text.isdecimal():
        raise InvalidOptionError(f"'{text[:40]}' is not a run_id.")
    return int(text)
