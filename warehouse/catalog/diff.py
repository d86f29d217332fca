"""Compares two snapshots, or two releases."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import InvalidOptionError, NotFoundError, build_unknown_name_error
from gowh.warehouse.log import log
from gowh.warehouse.options import Option
from gowh.warehouse.settings import EVIDENCE_HELP, Settings
from gowh.warehouse.store.database import open_read_only
from gowh.warehouse.store.steps import execute_step, fetch_column, run_step
lazy from gowh.warehouse.catalog.names import check_evidence_set


class DiffSettings(Settings):
    """Show what changed between two snapshots or releases, and why.

    Example: gowh diff fly-2014-09-30 fly-2019-01-14 --gene dpp
    """

    old: Option[str] = Option(kw_only=False, help="Name of a snapshot or a release.")
    new: Option[str] = Option(kw_only=False, help="Name of another.")
    show: Option[str | None] = Option(
        default=None,
        choices=("summary", "pairs", "ontology"),
        help="summary, pairs or ontology.  [default: summary]",
    )
    gene: Option[str | None] = Option(default=None, help="List the pairs of this symbol or id.")
    term: Option[str | None] = Option(default=None, help="List the pairs of this GO id.")
    evidence: Option[str] = Option(default="all", help=EVIDENCE_HELP)

    def validate(self) -> None:
        self.term = self.term and self.term.strip().upper()
        if self.gene and self.show == "ontology":
            raise InvalidOptionError("The ontology has no genes. Omit --gene, or --show ontology.")


@contextmanager
def open_diff(database: Path, settings: DiffSettings) -> Iterator[DuckDBPyConnection]:
    """Yield the open result: by default the counts, or the pairs of one gene or term."""
    view = settings.show or ("pairs" if settings.gene or settings.term else "summary")
    with open_read_only(database) as con:
        query = "FROM release WHERE name IN (?, ?)"
        if view == "pairs" and fetch_column(con, query, settings.old, settings.new):
            raise InvalidOptionError(
                "Releases have no genes. Name two snapshots, or use --show ontology."
            )
        for warning in stage_diff(con, settings, with_pairs=view != "ontology"):
            log.warning(warning)
        yield execute_step(con, f"diff/select_{view}")


def stage_diff(
    con: DuckDBPyConnection, settings: DiffSettings, with_pairs: bool = True
) -> list[str]:
    """Fill `term_change` and, for two snapshots, `pair_change`. Return any warnings."""
    check_evidence_set(con, settings.evidence)
    species_by_name = dict(execute_step(con, "diff/select_names").fetchall())
    for name in (settings.old, settings.new):
        if name not in species_by_name:
            raise build_unknown_name_error("snapshot or release", name, list(species_by_name))
    old_species, new_species = species_by_name[settings.old], species_by_name[settings.new]
    with_pairs = with_pairs and bool(old_species and new_species)
    if with_pairs and old_species != new_species:
        raise InvalidOptionError(
            f"{settings.old} is of {old_species} and {settings.new} of {new_species}. "
            "Compare one species."
        )
    if problems := run_step(con, "diff/stage_terms", **vars(settings)).values:
        raise NotFoundError(*problems[0])
    warnings = run_step(con, "diff/stage_pairs", **vars(settings)).values if with_pairs else []
    return [warning for (warning,) in warnings]
