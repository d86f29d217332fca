"""The options of `gowh report`."""

from collections.abc import Sequence
from pathlib import Path

from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.options import HasRunId, Option, PathLike, list_items, parse_run_id
from gowh.warehouse.settings import SpeciesSettings


def _parse_name_pair(value: object) -> tuple[str, str]:
    if len(names := list_items(value)) != 2:
        raise InvalidOptionError(f"--diff takes two names, the old and the new; got {value!r}.")
    return str(names[0]), str(names[1])


class ReportSettings(SpeciesSettings):
    """Write an HTML report of a run, a gene or a diff, or else of the whole warehouse.

    Example: gowh report --gene TP53 --output tp53.html
    """

    output: Option[Path | None, PathLike | None] = Option(
        default=None,
        kw_only=False,
        is_stored=False,
        flags=("--output", "-o"),
        metavar="FILE",
        help="[default: named after its title]",
    )
    run: Option[int | None, int | HasRunId | None] = Option(
        default=None, parse=parse_run_id, metavar="RUN_ID", help="Of this run."
    )
    gene: Option[str | None] = Option(default=None, help="Of this gene.")
    diff: Option[tuple[str, str] | None, Sequence[str] | None] = Option(
        default=None,
        parse=_parse_name_pair,
        metavar="OLD NEW",
        help="Of what changed between these.",
    )
    force: Option[bool] = Option(default=False, help="Replace the file if it exists.")

    def validate(self) -> None:
        if sum(subject is not None for subject in (self.run, self.gene, self.diff)) > 1:
            raise InvalidOptionError("Give only one of --run, --gene and --diff.")
        if self.species is not None and self.gene is None:
            raise InvalidOptionError(f"--species {self.species} requires --gene.")
        if self.output and self.output.suffix.lower() not in (".html", ".htm"):
            raise InvalidOptionError(
                f"A report is HTML, so --output must end in .html; got {self.output.name}."
            )
