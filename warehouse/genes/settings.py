"""The options of the commands about gene predictions."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any

from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.genes.method_registry import (
    BASELINES,
    BUILTIN_METHODS,
    DEFAULT_METHOD,
    DRW_PAPER_METHODS,
    GENE_METHODS,
    METHODS_HELP,
    AnyGeneMethod,
)
from gowh.warehouse.jobs.method_settings import MethodSettings
from gowh.warehouse.options import HasRunId, Option, PathLike, parse_run_id
from gowh.warehouse.settings import (
    MAX_SEED,
    AspectSettings,
    ScopeSettings,
    Settings,
    SpeciesSettings,
)

MAX_MISSING = 100_000
DEFAULT_SUGGESTION_COUNT = 10
DEFAULT_GENES_PER_TERM = 250
# The method and the constructor parameter that each of these options sets.
PARAMETER_OPTIONS = {
    "k": ("drw-knn", "k"),
    "itss_k": ("itss", "k"),
    "itss_threshold": ("itss", "threshold"),
}
TUNABLE_METHODS = ("drw-knn", "itss")

MethodNames = str | type | Iterable[str | type]


class GeneMethodSettings(MethodSettings[AnyGeneMethod]):
    registry = GENE_METHODS

    methods: Option[Sequence[str], MethodNames] = Option(
        alias="method",
        default=(DEFAULT_METHOD,),
        parse=GENE_METHODS.parse_names,
        help=f"{METHODS_HELP}  [default: {DEFAULT_METHOD}]",
    )

    def list_methods(self) -> Sequence[str]:
        return self.methods


class NeighbourSettings(GeneMethodSettings, ScopeSettings):
    """Adds the options of PARAMETER_OPTIONS."""

    k: Option[int] = Option(default=50, minimum=1, help="Neighbours that vote in drw-knn.")
    itss_k: Option[int] = Option(default=50, minimum=1, help="Neighbours that vote in itss.")
    itss_threshold: Option[float] = Option(
        default=0.9, minimum=0, maximum=1, help="Weakest term match that counts in itss."
    )

    def validate(self) -> None:
        """Move `--parameter drw-knn.k` to `--k`, so that both spellings are stored alike."""
        super().validate()
        remaining = dict(self.method_parameters)
        for attribute, (method, name) in PARAMETER_OPTIONS.items():
            if (value := remaining.pop(f"{method}.{name}", None)) is None:
                continue
            if self._is_overridden(attribute) and getattr(self, attribute) != value:
                raise InvalidOptionError(
                    f"{self._format_option(attribute)} contradicts "
                    f"--parameter {method}.{name}={value}."
                )
            setattr(self, attribute, value)
        self.method_parameters = remaining

    def get_parameters(self, method: str) -> Mapping[str, Any]:
        return {
            name: getattr(self, attribute)
            for attribute, (owner, name) in PARAMETER_OPTIONS.items()
            if owner == method
        } | dict(super().get_parameters(method))

    def _is_overridden(self, attribute: str) -> bool:
        return bool(getattr(self, attribute) != self.options[attribute].default)

    def _format_option(self, attribute: str) -> str:
        return f"{self.options[attribute].label}={getattr(self, attribute)}"

    def _check_tuning(self, flag: str) -> None:
        if not set(self.methods) & set(TUNABLE_METHODS):
            raise InvalidOptionError(
                f"{flag} is for drw-knn and itss; got --method {', '.join(self.methods)}."
            )
        if overridden := list(filter(self._is_overridden, PARAMETER_OPTIONS)):
            raise InvalidOptionError(
                f"{flag} chooses --k, --itss-k and --itss-threshold. "
                f"Omit {self._format_option(overridden[0])}."
            )


class RankerSettings(GeneMethodSettings):
    model: Option[Path | None, PathLike | None] = Option(
        default=None,
        metavar="FILE",
        help="The ranker of learned, from `gowh train`.  [default: the bundled one]",
    )

    def validate(self) -> None:
        super().validate()
        if self.model and DEFAULT_METHOD not in self.methods:
            raise InvalidOptionError(
                f"--model requires --method {DEFAULT_METHOD}; "
                f"got --method {', '.join(self.methods)}."
            )


class PredictSettings(RankerSettings, NeighbourSettings):
    """Predict missing annotations into gene_prediction.

    Example: gowh predict --species human --aspect BP
    """

    top: Option[int] = Option(default=50, minimum=1, help="Terms kept for each gene and aspect.")
    genes_per_term: Option[int] = Option(
        default=DEFAULT_GENES_PER_TERM,
        minimum=1,
        help="Genes kept for each term, for `gowh candidates`.",
    )
    all_terms: Option[bool] = Option(
        default=False, help="Also predict terms that no gene of the species has."
    )
    tuned: Option[bool] = Option(
        default=False, help="Use the settings that `benchmark genes --tune` chose."
    )

    def validate(self) -> None:
        super().validate()
        if self.tuned:
            self._check_tuning("--tuned")
        for attribute, (method, _) in PARAMETER_OPTIONS.items():
            if self._is_overridden(attribute) and method not in self.methods:
                raise InvalidOptionError(
                    f"{self._format_option(attribute)} requires --method {method}; "
                    f"got --method {', '.join(self.methods)}."
                )


class BenchmarkSettings(NeighbourSettings):
    """Hide terms of each gene, and measure which methods find them.

    If it is interrupted, the same command resumes it. The view benchmark_result has the
    standard deviations and t-tests.

    Example: gowh benchmark genes --aspect CC --missing 3 --repeats 2
    """

    methods: Option[Sequence[str], MethodNames] = Option(
        alias="method",
        default=DRW_PAPER_METHODS,
        parse=GENE_METHODS.parse_names,
        help=f"{METHODS_HELP}  [default: the dRW paper's]",
    )
    missing: Option[Sequence[int], int | Iterable[int]] = Option(
        default=(1, 3, 5),
        minimum=1,
        maximum=MAX_MISSING,
        help="Terms hidden of each gene.  [default: 1, 3 and 5]",
    )
    repeats: Option[int] = Option(default=10, minimum=1, help="Random splits.")
    seed: Option[int] = Option(default=0, minimum=0, maximum=MAX_SEED, help="Seed of the splits.")
    tune: Option[bool] = Option(
        default=False,
        help="Choose --k, --itss-k and --itss-threshold by cross-validation, in each split.",
    )

    def validate(self) -> None:
        super().validate()
        self.missing = sorted(set(self.missing))
        if not self.missing:
            raise InvalidOptionError("--missing needs at least 1 value.")
        if self.tune:
            self._check_tuning("--tune")


class BacktestSettings(RankerSettings, AspectSettings):
    """Predict from an old snapshot, and measure what came true.

    The baselines naive and inferred always run too. The view backtest_result has every metric,
    and backtest_difference compares each method with the better baseline.

    Example: gowh backtest fly-2014-09-30 fly-2019-01-14
    """

    old: Option[str] = Option(kw_only=False, help="The snapshot to predict from.")
    new: Option[str] = Option(kw_only=False, help="A later snapshot of the same series.")
    seed: Option[int] = Option(
        default=0, minimum=0, maximum=MAX_SEED, help="Seed of the bootstrap."
    )
    kit: Option[Path | None, PathLike | None] = Option(
        default=None,
        is_stored=False,
        metavar="DIRECTORY",
        help="Also write the training kit, for `gowh score`.",
    )

    def validate(self) -> None:
        self.methods = [*self.methods, *BASELINES]
        super().validate()


class TrainSettings(Settings):
    """Fit the ranker of learned on the gains between the loaded snapshots, for --model.

    Example: gowh train --output ranker.json.gz
    """

    species: Option[Sequence[str], str | int | Iterable[str | int] | None] = Option(
        default=(), help="Learn from this species only.  [default: all]"
    )
    until: Option[date | None, str | date | None] = Option(
        default=None, metavar="YYYY-MM-DD", help="Learn only from annotations dated up to then."
    )
    output: Option[Path | None, PathLike | None] = Option(
        default=None,
        is_stored=False,
        metavar="FILE",
        flags=("--output", "-o"),
        help="[default: ranker-CHECKSUM.json.gz]",
    )
    force: Option[bool] = Option(default=False, is_stored=False, help="Replace the file.")


class ScoreSettings(Settings):
    """Measure a file of your own predictions as a backtest did, beside its methods.

    Example: gowh score mine.tsv --name my-model
    """

    file: Option[Path, PathLike] = Option(kw_only=False, help="Lines of gene id, GO id and score.")
    name: Option[str | None] = Option(default=None, help="Of the method.  [default: the file's]")
    run: Option[int | None, int | HasRunId | None] = Option(
        default=None,
        parse=parse_run_id,
        metavar="RUN_ID",
        help="The backtest whose split is used.  [default: the latest]",
    )
    store: Option[bool] = Option(
        default=False, help="Also store the file's rows in gene_prediction."
    )

    def validate(self) -> None:
        self.name = (self.name or "").strip() or self.file.name
        if str(self.name).lower() in BUILTIN_METHODS:
            raise InvalidOptionError(f"'{self.name}' is a built-in method. Choose another --name.")


class GeneSettings(SpeciesSettings):
    """Show what is known and what is suggested for a gene, and why.

    Example: gowh gene TP53 --species human
    """

    symbol_or_id: Option[str, str | int] = Option(
        kw_only=False, help="A gene's id, symbol or synonym."
    )
    top: Option[int] = Option(
        default=DEFAULT_SUGGESTION_COUNT, minimum=1, help="Suggestions for each aspect."
    )


class CandidatesSettings(SpeciesSettings, AspectSettings):
    """List the genes most likely to gain a term or, without one, the species' shortlist.

    Example: gowh candidates "cilium assembly" --species human --top 200
    """

    term: Option[str | None] = Option(
        default=None, kw_only=False, help="A GO id, or the name or synonym of a term."
    )
    top: Option[int] = Option(default=50, minimum=1, help="Genes to list.")
    novel: Option[bool] = Option(
        default=False, help="Omit genes for which a row of any evidence implies the term."
    )
