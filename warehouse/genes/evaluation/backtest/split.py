"""Loads the time split of a backtest."""

from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple, Self

from duckdb import DuckDBPyConnection
from pandas import DataFrame
from scipy.sparse import csr_array

from gowh.warehouse.catalog.names import find_snapshot
from gowh.warehouse.errors import InvalidOptionError, StateError
from gowh.warehouse.genes.inputs.aspect_matrices import (
    AspectMatrices,
    TermSet,
    load_snapshot_matrices,
)
from gowh.warehouse.genes.inputs.provider_registry import Provenances
from gowh.warehouse.genes.inputs.snapshots import SnapshotInput, find_snapshot_inputs
from gowh.warehouse.genes.settings import BacktestSettings
from gowh.warehouse.jobs.matrix_index import MatrixIndex
from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.log import log
from gowh.warehouse.settings import PROTEIN_BINDING, ScopeSettings
from gowh.warehouse.store.steps import fetch_step_arrays, run_step


@dataclass(frozen=True)
class GroundTruth:
    """What one aspect's predictions are evaluated against. No method receives it."""

    # is_in_both, knowledge, true_count and true_bits of each gene.
    genes: DataFrame
    gained: csr_array
    # The pairs that an old row of any evidence code implies.
    implied: csr_array
    # The information accretion of each term.
    bits: Floats

    def __getitem__(self, rows: Indices) -> Self:
        gained, implied = self.gained[rows], self.implied[rows]
        return replace(self, genes=self.genes.iloc[rows], gained=gained, implied=implied)


class SnapshotPair(NamedTuple):
    old: SnapshotInput
    new: SnapshotInput


class TimeSplit(NamedTuple):
    """`aspects` has those in which a gene with a known term gained another."""

    aspects: list[tuple[AspectMatrices, GroundTruth]]
    matrix_index: MatrixIndex


def find_snapshot_pair(con: DuckDBPyConnection, settings: BacktestSettings) -> SnapshotPair:
    old, new = find_snapshot(con, settings.old), find_snapshot(con, settings.new)
    if errors := run_step(con, "backtest/validate_snapshot_pair", old=old, new=new).values:
        raise InvalidOptionError(*errors[0])
    return SnapshotPair(
        *(find_snapshot_inputs(con, ScopeSettings(snapshot=name))[0] for name in (old, new))
    )


def load_time_split(
    con: DuckDBPyConnection,
    pair: SnapshotPair,
    settings: BacktestSettings,
    term_set: TermSet,
    provenances: Provenances = frozendict(),
    until: date | None = None,
) -> TimeSplit:
    """With `until`, the rows of the new snapshot that are dated later are no gains."""
    log.info("Preparing %s", pair.old.name)
    scope = ScopeSettings(aspect=settings.aspects, evidence="experimental")
    old_aspects, index = load_snapshot_matrices(
        con, pair.old, scope, term_set, provenances, ignored_term=PROTEIN_BINDING
    )
    truths = _load_ground_truths(con, pair, index, until) if index else {}
    aspects = [
        (matrices, truths[matrices.aspect])
        for matrices in old_aspects
        if (truths[matrices.aspect].genes["knowledge"] == "partial").any()
    ]
    evaluated_names = [matrices.aspect for matrices, _ in aspects]
    missing_names = [name for name in settings.aspects if name not in evaluated_names]
    message = f"No gene with an experimental term gained another in {', '.join(missing_names)}."
    if not (aspects and index):
        raise StateError(message)
    if missing_names:
        log.warning(message)
    return TimeSplit(aspects, index)


def _load_ground_truths(
    con: DuckDBPyConnection, pair: SnapshotPair, index: MatrixIndex, until: date | None
) -> dict[str, GroundTruth]:
    with index.register_relations(con):
        gained_pairs, implied_pairs, weights, genes = fetch_step_arrays(
            con, "backtest/stage_time_split", old=pair.old.name, new=pair.new.name, until=until
        )
    gained, implied = index.build_matrix(gained_pairs), index.build_matrix(implied_pairs)
    truths = {}
    for aspect, aspect_genes in DataFrame(genes).groupby("aspect"):
        columns = index.find_columns(str(aspect))
        truths[str(aspect)] = GroundTruth(
            aspect_genes, gained[:, columns], implied[:, columns], weights["bits"][columns]
        )
    return truths
