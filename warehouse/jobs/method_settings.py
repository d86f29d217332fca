"""The `--parameter` option of the jobs that run prediction methods."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.jobs.method_registry import MethodRegistry, MethodSpec
from gowh.warehouse.options import Option, list_items
from gowh.warehouse.settings import Settings

# By METHOD.NAME.
MethodParameters = Mapping[str, Any]


def parse_method_parameters(value: object) -> MethodParameters:
    """Convert `METHOD.NAME=VALUE` strings, or a mapping by `METHOD.NAME`."""
    parameters: dict[str, Any] = {}
    for key, item in (pair for entry in list_items(value) for pair in _list_pairs(entry)):
        method, _, name = key.rpartition(".")
        if not (method and name.isidentifier()):
            raise InvalidOptionError(f"--parameter must be METHOD.NAME=VALUE; got '{key:.100}'.")
        item = _convert_to_json(key, item)
        if parameters.setdefault(key, item) != item:
            raise InvalidOptionError(f"--parameter {key} is given twice, with different values.")
    return parameters


def _list_pairs(entry: object) -> list[tuple[str, Any]]:
    if isinstance(entry, Mapping):
        return [(str(key), value) for key, value in entry.items()]
    key, separator, text = str(entry).partition("=")
    if not separator:
        raise InvalidOptionError(f"--parameter must be METHOD.NAME=VALUE; got '{entry!s:.100}'.")
    text = text.strip()
    # Also accept Python's True, False and None, and a fraction without a leading zero.
    literal = {"True": "true", "False": "false", "None": "null"}.get(text, text)
    try:
        return [(key.strip(), json.loads(re.sub(r"^(-?)\.(?=\d)", r"\g<1>0.", literal)))]
    except ValueError:
        return [(key.strip(), text)]


def _convert_to_json(key: str, value: object) -> Any:
    def convert_item(item: Any) -> Any:
        return str(item.absolute()) if isinstance(item, Path) else item.tolist()

    try:
        return json.loads(json.dumps(value, allow_nan=False, default=convert_item))
    except AttributeError, ValueError, TypeError:
        raise InvalidOptionError(
            f"--parameter {key} must be a finite number, a string, a boolean, a list or a dict, "
            f"so that the run can store it; got {value!r:.60}."
        ) from None


class MethodSettings[Method](Settings):
    registry: ClassVar[MethodRegistry[Any]]

    method_parameters: Option[
        MethodParameters, MethodParameters | Sequence[str | MethodParameters]
    ] = Option(
        alias="parameter",
        default={},
        parse=parse_method_parameters,
        metavar="METHOD.NAME=VALUE",
        help="An argument of a method's constructor.",
    )

    def list_methods(self) -> Sequence[str]:
        """Return the names of the selected methods."""
        raise NotImplementedError

    def validate(self) -> None:
        super().validate()
        parameters = []
        for key, value in self.method_parameters.items():
            method, _, name = key.rpartition(".")
            if (method := self.registry.parse_name(method)) not in self.list_methods():
                raise InvalidOptionError(
                    f"--parameter {key} requires --method {method}; got "
                    f"--method {', '.join(self.list_methods())}."
                )
            parameters.append({f"{method}.{name}": value})
        self.method_parameters = parameters

    def check_preconditions(self) -> None:
        for spec in self.resolve_methods():
            spec.create_method()

    def get_parameters(self, method: str) -> Mapping[str, Any]:
        return {
            key.rpartition(".")[2]: value
            for key, value in self.method_parameters.items()
            if key.rpartition(".")[0] == method
        }

    def resolve_methods(self) -> list[MethodSpec[Method]]:
        """Import the selected methods."""
        return [
            self.registry.resolve_method(name, self.get_parameters(name))
            for name in self.list_methods()
        ]
