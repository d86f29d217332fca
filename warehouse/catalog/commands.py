"""The options of the commands that change or list what the warehouse contains."""

import datetime
from collections.abc import Iterable, Sequence
from pathlib import Path

from gowh.warehouse.catalog.load_options import LoadOptions
from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.options import Option, PathLike
from gowh.warehouse.settings import SPECIES_HELP, Settings
from gowh.warehouse.sources.papers.pmids import parse_pmids
from gowh.warehouse.store.steps import Rows
lazy from gowh.warehouse.catalog.edit import (
    get_status,
    pin_release,
    select_id_space,
)
lazy from gowh.warehouse.catalog.load import load_files
lazy from gowh.warehouse.catalog.row_loss_check import accept_held_entries
lazy from gowh.warehouse.catalog.user_tables import load_table

# The species with the most experimental annotations among animals, fungi, plants and bacteria.
REFERENCE_SPECIES = (
    "human", "mouse", "fly", "worm", "yeast", "fission-yeast", "arabidopsis", "ecoli",
)  # fmt: skip


class FetchSettings(Settings):
    """Download GO, annotations, sequences or papers, and load them.

    Example: gowh fetch human --papers
    """

    species: Option[Sequence[str], str | Iterable[str]] = Option(
        default=(),
        kw_only=False,
        is_variadic=True,
        help="human, yeast, mouse ..., or GO's file name: DROME-uniprot.",
    )
    release: Option[datetime.date | None, str | datetime.date | None] = Option(
        default=None, metavar="YYYY-MM-DD", help="An archived release.  [default: the current]"
    )
    pmids: Option[Sequence[int] | None, int | str | Iterable[int | str] | None] = Option(
        alias="pmid", default=None, parse=parse_pmids, help="A PubMed record."
    )
    papers: Option[bool] = Option(default=False, help="Every cited paper that lacks its abstract.")
    sequences: Option[bool] = Option(default=False, help="Each species' reference proteome too.")
    references: Option[bool] = Option(
        default=False,
        help="Also the species to annotate a new one from, with sequences: "
        f"{', '.join(REFERENCE_SPECIES)}.",
    )

    def validate(self) -> None:
        if self.sequences and not (self.species or self.references):
            raise InvalidOptionError(
                "--sequences needs a species, as in `gowh fetch human --sequences`."
            )
        if not (self.species or self.references or self.pmids or self.papers or self.release):
            raise InvalidOptionError(
                "Name a species, as in `gowh fetch human`, "
                "or give --references, --pmid or --papers."
            )


class LoadSettings(LoadOptions):
    """Load GO releases, annotations, id maps, sequences and papers: all or none.

    Example: gowh load go-basic.obo goa_human.gaf.gz
    """

    files: Option[Sequence[Path], PathLike | Iterable[PathLike]] = Option(
        kw_only=False,
        is_variadic=True,
        is_stored=False,
        help="OBO, GAF, GPAD with GPI, gene2go, gene-term tables, id maps, FASTA, papers.",
    )
    table: Option[str | None] = Option(
        default=None, metavar="NAME", help="Keep any CSV or Parquet file as my.NAME."
    )
    force: Option[bool] = Option(default=False, help="Replace that table if it exists.")

    def validate(self) -> None:
        super().validate()
        if self.table is None and self.force:
            raise InvalidOptionError("--force is for --table.")
        has_other_options = any(
            getattr(self, attribute) != option.default
            for attribute, option in LoadOptions.options.items()
        )
        if self.table is not None and (len(self.files) != 1 or has_other_options):
            raise InvalidOptionError("--table takes one file, and no other option but --force.")


def run_load(database: Path, settings: LoadSettings) -> Rows:
    if settings.table is None:
        return load_files(database, settings.files, settings)
    return load_table(database, settings.files[0], settings.table, settings.force)


class StatusSettings(Settings):
    """List the loaded files, your own tables and the runs."""


def run_status(database: Path, _settings: StatusSettings) -> Rows:
    return get_status(database)


class AcceptSettings(Settings):
    """Let a snapshot or release that was held back become the present, and list the status."""

    names: Option[Sequence[str], str | Iterable[str]] = Option(
        kw_only=False, is_variadic=True, help="Names of held snapshots or releases."
    )


def run_accept(database: Path, settings: AcceptSettings) -> Rows:
    return accept_held_entries(database, settings.names)


class RemoveSettings(Settings):
    """Remove loaded files or tables, and the results made from them.

    Example: gowh remove human-2019-01-14
    """

    names: Option[Sequence[str], str | Iterable[str]] = Option(
        kw_only=False, is_variadic=True, help="Names, as `gowh status` lists them."
    )


class UseSettings(Settings):
    """Choose which id space is the present of a species, and list the status.

    Example: gowh use yeast SGD
    """

    species: Option[str, str | int] = Option(kw_only=False, help=SPECIES_HELP)
    id_space: Option[str] = Option(kw_only=False, help="As `gowh status` lists it.")


def run_use(database: Path, settings: UseSettings) -> Rows:
    return select_id_space(database, settings.species, settings.id_space)


class PinSettings(Settings):
    """Change the release under which a snapshot's history is read, and list the status.

    Example: gowh pin human-2014-09-29 go-2014-10-27
    """

    snapshot: Option[str] = Option(kw_only=False, help="Name of a snapshot.")
    release: Option[str, PathLike | datetime.date] = Option(
        kw_only=False, help="Name, date or file of a loaded release."
    )


def run_pin(database: Path, settings: PinSettings) -> Rows:
    return pin_release(database, settings.snapshot, settings.release)
