"""Provides the trained trees of `learned`: the ranker, and the transfer model."""

from collections.abc import Mapping
from pathlib import Path

import xgboost
from duckdb import DuckDBPyConnection
from scipy.sparse import csr_array

from gowh.warehouse.genes.inputs.provider_interface import InputProvider, Provenance
from gowh.warehouse.genes.inputs.snapshots import SnapshotInput
from gowh.warehouse.genes.ranker_file import read_ranker
from gowh.warehouse.jobs.matrix_index import MatrixIndex
from gowh.warehouse.jobs.records import RunInput
from gowh.warehouse.resources import DATA_DIRECTORY
from gowh.warehouse.settings import ASPECTS

BUNDLED_NAME, BUNDLED_PATH = "bundled ranker", DATA_DIRECTORY / "gene_ranker.json.gz"
TRANSFER_MODEL_PATH = DATA_DIRECTORY / "transfer_model.json.gz"


class RankerProvider(InputProvider):
    """The file `path` or, without one, the bundled ranker if the snapshot is not older."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path

    def find_provenance(
        self, con: DuckDBPyConnection, snapshot: SnapshotInput
    ) -> Provenance | None:
        _, labelled_on, sha256 = read_ranker(self.path or BUNDLED_PATH)
        if not self.path and labelled_on > snapshot.taken_on:
            return None
        return Provenance([RunInput("model", str(self.path or BUNDLED_NAME), sha256)], labelled_on)

    def load_arrays(
        self,
        con: DuckDBPyConnection,
        snapshot: SnapshotInput,
        provenance: Provenance,
        index: MatrixIndex,
    ) -> Mapping[str, xgboost.Booster]:
        [file] = provenance.files
        ranker, *_ = read_ranker(BUNDLED_PATH if file.name == BUNDLED_NAME else Path(file.name))
        return dict.fromkeys(ASPECTS, ranker)

    def build_example(self, known: csr_array, ancestors: csr_array) -> xgboost.Booster:
        return read_ranker(BUNDLED_PATH).trees


class TransferModelProvider(InputProvider):
    """The bundled model for an uncurated snapshot that is not older than its labels."""

    def find_provenance(
        self, con: DuckDBPyConnection, snapshot: SnapshotInput
    ) -> Provenance | None:
        if not snapshot.is_uncurated:
            return None
        _, labelled_on, sha256 = read_ranker(TRANSFER_MODEL_PATH)
        files = [RunInput("model", "bundled transfer model", sha256)]
        return Provenance(files, labelled_on) if labelled_on <= snapshot.taken_on else None

    def load_arrays(
        self,
        con: DuckDBPyConnection,
        snapshot: SnapshotInput,
        provenance: Provenance,
        index: MatrixIndex,
    ) -> Mapping[str, xgboost.Booster]:
        return dict.fromkeys(ASPECTS, read_ranker(TRANSFER_MODEL_PATH).trees)

    def build_example(self, known: csr_array, ancestors: csr_array) -> xgboost.Booster:
        return read_ranker(TRANSFER_MODEL_PATH).trees
