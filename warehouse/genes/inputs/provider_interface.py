"""The interface of input providers, which load the data that gene methods declare."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from duckdb import DuckDBPyConnection
from scipy.sparse import csr_array

from gowh.warehouse.genes.inputs.snapshots import SnapshotInput
from gowh.warehouse.jobs.execution import Executor
from gowh.warehouse.jobs.matrix_index import MatrixIndex
from gowh.warehouse.jobs.records import RunInput


class Provenance(NamedTuple):
    """The loaded files behind an input, with their checksums, and the date of their newest data."""

    files: Sequence[RunInput]
    # None for data that is independent of time, such as sequences.
    data_date: date | None

    def list_snapshots(self) -> list[str]:
        return [file.name for file in self.files if file.kind == "snapshot"]


class InputProvider(ABC):
    # Completes the error of a method that requires the input, if the warehouse lacks it.
    requirement = ""

    @abstractmethod
    def find_provenance(
        self, con: DuckDBPyConnection, snapshot: SnapshotInput
    ) -> Provenance | None:
        """Select the data for a prediction from `snapshot`. Return None if there is none.

        A workflow calls only this to decide whether its predictions are current.
        """

    def prepare_data(  # noqa: B027
        self, database: Path, snapshot: SnapshotInput, executor: Executor
    ) -> None:
        """Compute and store what `load_arrays` reads, if the warehouse lacks it."""

    @abstractmethod
    def load_arrays(
        self,
        con: DuckDBPyConnection,
        snapshot: SnapshotInput,
        provenance: Provenance,
        index: MatrixIndex,
    ) -> Mapping[str, object]:
        """Return the data of `provenance` by aspect, with the gene and term indices of `index`."""

    @abstractmethod
    def build_example(self, known: csr_array, ancestors: csr_array) -> object:
        """Return synthetic data that is consistent with `known`, for `check_method`."""
