"""The options that describe the files of a load."""

import datetime
from collections.abc import Iterable, Sequence

from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.options import Option, PathLike
from gowh.warehouse.settings import Settings
lazy from gowh.warehouse.sources.taxa import resolve_taxon_ids


class LoadOptions(Settings):
    """`name` and `date` describe the one snapshot or, if there is none, the one other file."""

    name: Option[str | None] = Option(
        default=None, help="Name of the snapshot, or of a single other file."
    )
    date: Option[datetime.date | None, str | datetime.date | None] = Option(
        default=None, metavar="YYYY-MM-DD", help="Its date, instead of the header's."
    )
    release: Option[str | None, PathLike | datetime.date | None] = Option(
        default=None, help="Name, date or file of the release that the snapshots belong to."
    )
    taxa: Option[Sequence[str], str | int | Iterable[str | int] | None] = Option(
        alias="taxon",
        default=(),
        help="Keep this species only, or give a file its species: an NCBI id, or any name.",
    )
    earlier_files: Option[str] = Option(
        default="update",
        choices=("update", "keep", "drop"),
        help="The species' earlier tables and FASTA: keep all, drop all, or update: keep those "
        "of which no new version is loaded.",
    )

    def validate(self) -> None:
        if self.name is not None and not self.name.strip():
            raise InvalidOptionError("--name is empty.")

    @property
    def is_recombined(self) -> bool:
        """Whether tables and FASTA files that are already loaded may form another snapshot."""
        return self.earlier_files != "update"

    @property
    def taxon_ids(self) -> list[int]:
        return sorted({taxon_id for taxon in self.taxa for taxon_id in resolve_taxon_ids(taxon)})

    @property
    def only_taxon_id(self) -> int | None:
        """The species of rows that name none: that of `taxa`, if they are all one species."""
        species = {resolve_taxon_ids(taxon)[0] for taxon in self.taxa}
        return species.pop() if len(species) == 1 else None
