"""The definition of a workflow, and the options of `gowh workflow`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.genes.method_registry import (
    DEFAULT_METHOD,
    GENE_METHODS,
    METHODS_HELP,
    AnyGeneMethod,
)
from gowh.warehouse.genes.settings import MethodNames, PredictSettings
from gowh.warehouse.jobs.method_settings import MethodSettings
from gowh.warehouse.options import Option, PathLike, list_items
from gowh.warehouse.settings import DEFAULT_EVIDENCE_SET, EVIDENCE_HELP, Settings

SPECIES_PLACEHOLDER = "{species}"

OutputsInput = Mapping[str, str] | Sequence[str]


def _parse_outputs(outputs: Any, default_source: str) -> dict[str, str]:
    """Return the source of each absolute path, from a mapping or from FILE=SOURCE strings."""
    if not isinstance(outputs, Mapping):
        texts = set(map(str, list_items(outputs)))
        outputs = dict(text.partition("=")[::2] for text in texts)
        if len(outputs) < len(texts):
            raise InvalidOptionError(
                f"Two outputs would be written to one file; got {', '.join(sorted(texts))}."
            )
    for target, source in outputs.items():
        if not (source or default_source):
            raise InvalidOptionError(
                f"--export {target} needs a source, as in '{target}=gene_suggestion'."
            )
    return {
        str(Path(target).expanduser().absolute()): str(outputs[target] or default_source)
        for target in sorted(outputs)
    }


class Workflow(MethodSettings[AnyGeneMethod]):
    """Fetch, check, load and predict, and write the reports and exports."""

    registry = GENE_METHODS

    name: Option[str] = Option(
        kw_only=False, help="Its name. A species' name alone follows that species."
    )
    species: Option[Sequence[str], str | int | Iterable[str | int]] = Option(
        default=(), help="A species to fetch."
    )
    folder: Option[Path | None, PathLike | None] = Option(
        default=None, metavar="DIRECTORY", help="A directory whose files to load."
    )
    methods: Option[Sequence[str] | None, MethodNames | None] = Option(
        alias="method", default=None, parse=GENE_METHODS.parse_names, help=METHODS_HELP
    )
    evidence: Option[str] = Option(default=DEFAULT_EVIDENCE_SET, help=EVIDENCE_HELP)
    papers: Option[bool] = Option(
        default=False, help="Fetch cited papers, and suggest terms for uncurated ones."
    )
    # Daily, as GO's releases have no fixed day and a conditional request is cheap.
    cron: Option[str] = Option(default="0 3 * * *", help="Its schedule, in UTC.")
    reports: Option[Mapping[str, str], OutputsInput] = Option(
        alias="report",
        default={},
        parse=partial(_parse_outputs, default_source="overview"),
        metavar="FILE=WHAT",
        help="Write a report: overview, run, diff or gene:SYMBOL.",
    )
    exports: Option[Mapping[str, str], OutputsInput] = Option(
        alias="export",
        default={},
        parse=partial(_parse_outputs, default_source=""),
        metavar="FILE=SOURCE",
        help="Export a view or a query.",
    )

    def validate(self) -> None:
        super().validate()
        if not re.fullmatch(r"[A-Za-z0-9][\w.-]{0,63}", self.name, re.ASCII):
            raise InvalidOptionError(
                "A workflow's name is up to 64 letters, digits, dots, dashes and _; "
                f"got '{self.name:.100}'."
            )

    def list_methods(self) -> Sequence[str]:
        return self.methods or [DEFAULT_METHOD]

    def build_predict_settings(self, species: str) -> PredictSettings:
        return PredictSettings(
            species=species,
            method=self.list_methods(),
            parameter=self.method_parameters,
            evidence=self.evidence,
        )


class WorkflowAddSettings(Workflow):
    """Store a workflow that fetches, checks, loads and predicts, and list all workflows.

    Example: gowh workflow add human --papers
    """

    force: Option[bool] = Option(
        default=False, is_stored=False, help="The output files may exist already."
    )


class WorkflowListSettings(Settings):
    """List the workflows, each with its latest run."""


class WorkflowNameSettings(Settings):
    name: Option[str] = Option(kw_only=False, help="Name of the workflow.")


class WorkflowRemoveSettings(WorkflowNameSettings):
    """Remove a workflow, and list the others. What it has loaded and predicted stays."""


class WorkflowRunSettings(WorkflowNameSettings):
    """Refresh once, now. If nothing is new, it changes nothing and names the earlier run."""


class WorkflowServeSettings(Settings):
    """Run the workflows on their schedules, until stopped.

    It uses the Prefect server at PREFECT_API_URL, or else starts one on 127.0.0.1.
    """
