"""Finds the snapshots that a gene job reads."""

from dataclasses import dataclass
from datetime import date

from duckdb import DuckDBPyConnection

from gowh.warehouse.catalog import names
from gowh.warehouse.errors import StateError
from gowh.warehouse.jobs.records import RunInput
from gowh.warehouse.log import log
from gowh.warehouse.settings import ScopeSettings
from gowh.warehouse.store.steps import run_step


@dataclass(frozen=True)
class SnapshotInput:
    """A snapshot, the release under which it is read, and the id maps that group its genes."""

    taxon_id: int
    species: str
    name: str
    sha256: str
    taken_on: date
    release: str
    release_sha256: str
    id_maps: list[dict[str, str]]
    # Whether it has sequences and few experimental rows.
    is_uncurated: bool

    def list_run_inputs(self) -> list[RunInput]:
        return [
            RunInput("snapshot", self.name, self.sha256),
            RunInput("release", self.release, self.release_sha256),
            *(RunInput("id_map", **id_map) for id_map in self.id_maps),
        ]


def find_snapshot_inputs(con: DuckDBPyConnection, scope: ScopeSettings) -> list[SnapshotInput]:
    names.check_evidence_set(con, scope.evidence)
    rows = run_step(
        con,
        "genes/select_snapshot_inputs",
        as_of=names.PRESENT if scope.snapshot is None else names.find_snapshot(con, scope.snapshot),
        species=None if scope.species is None else names.find_species(con, scope.species),
    )
    if not rows.values:
        raise StateError(
            "This needs a complete GO release and annotations; `gowh load` them first."
        )
    return [SnapshotInput(**row) for row in rows.to_records()]


def check_aspect_coverage(
    scope: ScopeSettings, aspects_by_snapshot: dict[str, list[str]], cause: str
) -> None:
    """Warn about the aspects of `scope` that a snapshot lacks. Raise if all snapshots lack all."""
    gaps = [
        f"{snapshot} ({', '.join(missing_aspects)})"
        for snapshot, aspects in aspects_by_snapshot.items()
        if (missing_aspects := [aspect for aspect in scope.aspects if aspect not in aspects])
    ]
    if not gaps:
        return
    message = f"{cause} under evidence '{scope.evidence}' in {'; '.join(gaps)}."
    if scope.evidence != "all":
        message += " `--evidence all` uses electronic annotations too."
    if not any(aspects_by_snapshot.values()):
        raise StateError(message)
    log.warning(message)
