"""The base class of each job's settings, and the options that several jobs share.

The command line, the Python function and `run.parameters` are all derived from the `Option`
attributes of a job's class. Modules that define settings must be quick to import.
"""

import json
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from inspect import Parameter, Signature
from typing import TYPE_CHECKING, Any, ClassVar, Self, dataclass_transform

from gowh.warehouse.errors import InvalidOptionError, StateError
from gowh.warehouse.options import Option, PathLike

ASPECTS = ("BP", "MF", "CC")
PROTEIN_BINDING = "GO:0005515"
DEFAULT_EVIDENCE_SET = "curated"
MAX_SEED = 2**63 - 1
EVIDENCE_HELP = "What counts as known: all, curated, experimental or direct."
SPECIES_HELP = "Short name, Latin name or taxon id."
# Renaming or removing a stored option needs a new version, and a migration of `run.parameters`.
VERSION_KEY, PARAMETERS_VERSION = "parameters_version", 2


class SignatureError(InvalidOptionError, TypeError):
    """The arguments of a call do not match the options of its job."""


@dataclass_transform(kw_only_default=True, field_specifiers=(Option,))
class BaseSettings:
    """Collects the `Option` attributes of a subclass, and sets them from arguments."""

    options: ClassVar[dict[str, Option[Any]]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        options = {
            attribute: option
            for base in reversed(cls.__mro__)
            for attribute, option in vars(base).items()
            if isinstance(option, Option)
        }
        cls.options = dict(sorted(options.items(), key=lambda item: item[1].kw_only))

    def __init__(self, *arguments: object, **keywords: object) -> None:
        signature = self.build_signature()
        for name in keywords.keys() - signature.parameters:
            similar_names = get_close_matches(name, signature.parameters) or signature.parameters
            raise SignatureError(
                f"There is no option '{name}'. Use {' or '.join(similar_names) or 'none'}."
            )
        try:
            values = signature.bind(*arguments, **keywords).arguments
        except TypeError as error:
            raise SignatureError(f"Invalid arguments: {error}.") from None
        self._set_values({key: values.get(option.name) for key, option in self.options.items()})

    def _set_values(self, values: Mapping[str, Any]) -> None:
        for attribute in self.options:
            setattr(self, attribute, values.get(attribute))
        self.validate()

    def validate(self) -> None:
        """Check and normalise combinations of options. This never imports a plug-in."""

    def check_preconditions(self) -> None:
        """Check, just before the job starts, what depends on this machine."""

    @classmethod
    def build_signature(cls) -> Signature:
        """Return the signature of the constructor, with the options' public names."""
        return Signature(list(map(_build_parameter, cls.options.values())))

    @classmethod
    def from_values(cls, values: Mapping[str, Any]) -> Self:
        """Create settings from values by attribute name. Absent attributes get their defaults."""
        if unknown_names := sorted(values.keys() - cls.options.keys()):
            raise SignatureError(f"{cls.__name__} has no option '{unknown_names[0]}'.")
        settings = cls.__new__(cls)
        settings._set_values(values)
        return settings

    @classmethod
    def from_json(cls, parameters: str) -> Self:
        """Create settings from a value of `run.parameters`."""
        values = json.loads(parameters)
        if (version := values.pop(VERSION_KEY, None)) != PARAMETERS_VERSION:
            raise StateError(
                f"The run has {VERSION_KEY} {version}, and this go-warehouse reads "
                f"{PARAMETERS_VERSION}."
            )
        return cls.from_values(values)

    def to_json(self) -> str:
        """Return the value of `run.parameters`: every stored option, with sorted keys."""
        return self._encode_values(vars(self))

    def matches_json(self, parameters: str) -> bool:
        """Return whether a run had these settings. Options that it predates have their default."""
        defaults = {attribute: option.default for attribute, option in self.options.items()}
        stored_values = self._encode_values(defaults | json.loads(parameters))
        return bool(json.loads(stored_values) == json.loads(self.to_json()))

    def _encode_values(self, values: Mapping[str, Any]) -> str:
        stored_values = {key: values[key] for key in self.options if self.options[key].is_stored}
        stored_values[VERSION_KEY] = PARAMETERS_VERSION
        return json.dumps(stored_values, sort_keys=True, separators=(",", ":"), default=str)

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self)})"


def _build_parameter(option: Option[Any]) -> Parameter:
    if option.is_variadic:
        return Parameter(option.name, Parameter.VAR_POSITIONAL, annotation=option.input_type)
    kind = Parameter.KEYWORD_ONLY if option.kw_only else Parameter.POSITIONAL_OR_KEYWORD
    return Parameter(option.name, kind, default=option.default, annotation=option.input_type)


class Settings(BaseSettings):
    """The options of one job. A subclass's docstring is the help text of its command."""

    if TYPE_CHECKING:
        # The Python API takes its types from the constructor, and consumes this argument itself.
        db: PathLike | None = None

    @property
    def is_query(self) -> bool:
        """Whether these settings ask a recorded job for a result that it does not record."""
        return False


class SpeciesSettings(Settings):
    species: Option[str | None, str | int | None] = Option(default=None, help=SPECIES_HELP)


class AspectSettings(Settings):
    aspects: Option[Sequence[str]] = Option(
        alias="aspect", default=ASPECTS, choices=ASPECTS, help="BP, MF or CC.  [default: all]"
    )


class ScopeSettings(AspectSettings, SpeciesSettings):
    """Selects the annotations that a job reads."""

    snapshot: Option[str | None] = Option(
        default=None, help="A snapshot, under its own release, instead of the present."
    )
    evidence: Option[str] = Option(default=DEFAULT_EVIDENCE_SET, help=EVIDENCE_HELP)

    def validate(self) -> None:
        super().validate()
        if self.species is not None and self.snapshot is not None:
            raise InvalidOptionError(
                f"Give --species or --snapshot, not both; got {self.species} and {self.snapshot}."
            )
