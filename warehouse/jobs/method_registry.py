"""Resolves the name of a prediction method to its class and parameters.

A name is that of a built-in method, that of an entry point, or `module:Class`. Only
`resolve_method` imports anything, so the names in a received warehouse are safe to read.
"""

import hashlib
import inspect
import re
import sys
from annotationlib import Format
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from types import NoneType
from typing import Any, Union, get_args, get_origin
lazy import sysconfig
lazy from importlib.metadata import entry_points
lazy from traceback import extract_tb

from gowh.warehouse.errors import (
    GowhError,
    InvalidOptionError,
    MethodError,
    build_unknown_name_error,
)
from gowh.warehouse.options import convert_value, list_items
lazy from gowh.warehouse.jobs.records import RunInput

NAME_PATTERN = r"[\w.-]+(:[\w.]+)?"
CHECKED_TYPES = (bool, int, float, str, Path)


@contextmanager
def translate_method_errors(
    context: str, except_for: type[Exception] = GowhError
) -> Iterator[None]:
    """Convert an exception in a method's code to a MethodError that names its file and line."""
    try:
        yield
    except GowhError, except_for:
        raise
    except (Exception, SystemExit) as error:
        # The first two frames are this function's and the caller's.
        frames = extract_tb(error.__traceback__)[2:]
        library_directories = str(Path(__file__).parents[1]), sysconfig.get_path("purelib")
        own_frames = [
            frame for frame in frames if not frame.filename.startswith(library_directories)
        ] or frames[:1]
        location = "".join(f" ({frame.filename}, line {frame.lineno})" for frame in own_frames[-1:])
        raise MethodError(f"{context}: {type(error).__name__}: {error}{location}") from error


@dataclass(frozen=True)
class MethodSpec[Method]:
    """All that a worker needs to create a method. `checksum` is None for a built-in one."""

    name: str
    reference: str
    parameters: Mapping[str, Any] = field(hash=False)
    checksum: str | None

    def load_class(self) -> type[Method]:
        method_class: type[Method] = _import_reference(self.reference)
        return method_class

    def create_method(self) -> Method:
        with translate_method_errors(f"Cannot create {self.name} with {dict(self.parameters)}"):
            return self.load_class()(**self.parameters)

    def list_run_inputs(self) -> list[RunInput]:
        return [RunInput("method", self.name, self.checksum)] if self.checksum else []


@dataclass(frozen=True)
class MethodRegistry[Method]:
    """One family of methods. `interface` and the values of `builtins` are `module:Class`."""

    family: str
    interface: str
    entry_point_group: str
    builtins: Mapping[str, str]

    def parse_name(self, value: object) -> str:
        """Return the canonical name for a string or a class."""
        if len(items := list_items(value)) == 1:
            [value] = items
        if isinstance(value, type):
            value = f"{value.__module__}:{value.__qualname__}"
        name: str = convert_value("--method", value, str)
        if not re.fullmatch(NAME_PATTERN, name):
            raise InvalidOptionError(
                f"--method must be the name of a {self.family} or an importable module:Class; "
                f"got '{name:.100}'."
            )
        return name.lower() if name.lower() in self.builtins else name

    def parse_names(self, values: object) -> tuple[str, ...]:
        if not (names := tuple(dict.fromkeys(map(self.parse_name, list_items(values))))):
            raise InvalidOptionError(f"--method needs at least one {self.family}.")
        return names

    def resolve_method(
        self, name: str, parameters: Mapping[str, Any] = frozendict()
    ) -> MethodSpec[Method]:
        """Import the method `name`, and complete `parameters` with its constructor's defaults."""
        reference = self._find_reference(name)
        method_class, interface = _import_reference(reference), resolve_name(self.interface)
        if not (isinstance(method_class, type) and issubclass(method_class, interface)):
            raise MethodError(
                f"--method {name} is not a subclass of gowh.methods.{interface.__name__}."
            )
        checksum = None if name in self.builtins else _compute_source_checksum(method_class)
        return MethodSpec(
            name, reference, bind_parameters(name, method_class, parameters), checksum
        )

    def _find_reference(self, name: str) -> str:
        if name in self.builtins or ":" in name:
            return self.builtins.get(name, name)
        plug_ins = entry_points(group=self.entry_point_group)
        references = sorted({plug_in.value for plug_in in plug_ins.select(name=name)})
        if not references:
            choices = [*self.builtins, *sorted(plug_ins.names), "module:Class"]
            raise build_unknown_name_error(self.family, name, choices, limit=len(choices))
        if len(references) > 1:
            raise InvalidOptionError(
                f"Several packages define --method {name}. Use {' or '.join(references)}."
            )
        return references[0]


def bind_parameters(name: str, method_class: type, values: Mapping[str, Any]) -> dict[str, Any]:
    """Return every constructor parameter of `method_class`: from `values`, else its default."""
    signature = inspect.signature(method_class, annotation_format=Format.FORWARDREF)
    parameters = {
        key: parameter
        for key, parameter in signature.parameters.items()
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
    }
    if unknown_keys := sorted(values.keys() - parameters.keys()):
        raise InvalidOptionError(
            f"--parameter {name}.{unknown_keys[0]} is not a parameter of {name}, which has "
            f"{', '.join(parameters) or 'none'}."
        )
    bound_values = {}
    for key, parameter in parameters.items():
        value = values.get(key, parameter.default)
        if value is parameter.empty:
            raise InvalidOptionError(f"{name} requires --parameter {name}.{key}=VALUE.")
        if key in values:
            value = _convert_parameter(f"--parameter {name}.{key}", value, parameter)
        bound_values[key] = value
    return bound_values


def _convert_parameter(label: str, value: object, parameter: inspect.Parameter) -> object:
    """Convert `value` to the annotated type of `parameter`, or else to that of its default."""
    annotation = parameter.annotation
    if annotation is parameter.empty:
        annotation = type(parameter.default)
        if annotation is int and isinstance(value, float):  # `weight=1` does not exclude 0.5.
            return value
    types = get_args(annotation) if get_origin(annotation) is Union else (annotation,)
    if value is None and NoneType in types:
        return None
    expected_type, *other_types = [member for member in types if member is not NoneType] or [None]
    if other_types or expected_type not in CHECKED_TYPES:
        return value
    if expected_type is str and isinstance(value, float):
        raise InvalidOptionError(f"""{label} is a string, so quote the number: '"{value}"'.""")
    return convert_value(label, value, expected_type)


def _import_reference(reference: str) -> Any:
    with translate_method_errors(f"Cannot import {reference}"):
        try:
            return resolve_name(reference)
        except ModuleNotFoundError as error:
            raise MethodError(
                f"Cannot import {reference}: {error}. Install its package, or add its directory "
                "to PYTHONPATH, also on any Dask workers."
            ) from None


def _compute_source_checksum(method_class: type) -> str:
    """Hash the top-level package, or the single module, that defines `method_class`."""
    module = sys.modules[method_class.__module__]
    package = sys.modules.get(method_class.__module__.partition(".")[0], module)
    directories = getattr(package, "__path__", ()) if hasattr(package, "__file__") else ()
    paths = {path for directory in list(directories)[:1] for path in Path(directory).rglob("*.py")}
    paths.add(Path(getattr(module, "__file__", None) or ""))
    digest, defined_at_ns = hashlib.sha256(), vars(method_class)["defined_at_ns"]
    source_paths = sorted(filter(Path.is_file, paths))
    for path in source_paths:
        digest.update(path.read_bytes())
    # A notebook has no source file, and an edited file is not the imported code. A checksum that
    # no other process has keeps their results out of every later run.
    if not source_paths or any(path.stat().st_mtime_ns > defined_at_ns for path in source_paths):
        digest.update(str(defined_at_ns).encode())
    return digest.hexdigest()
