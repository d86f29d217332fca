"""Provides each gene's DIAMOND hits among the annotated genes of the other species."""

from collections.abc import Mapping
from itertools import product
from pathlib import Path

import numpy as np
from duckdb import DuckDBPyConnection
from pandas import DataFrame, concat
from scipy.sparse import csr_array, eye_array

from gowh.warehouse.genes.inputs.other_species_provider import OtherSpeciesProvider
from gowh.warehouse.genes.inputs.provider_interface import InputProvider, Provenance
from gowh.warehouse.genes.inputs.snapshots import SnapshotInput
from gowh.warehouse.genes.methods.other_species_data import Homologues
from gowh.warehouse.jobs.execution import Executor
from gowh.warehouse.jobs.matrix_index import MatrixIndex
from gowh.warehouse.jobs.records import RunInput
from gowh.warehouse.sequences import search_homologues
from gowh.warehouse.settings import ASPECTS
from gowh.warehouse.store.database import open_read_only
from gowh.warehouse.store.steps import fetch_step_arrays, register_frames

# Id maps link the sequences to genes.
SEQUENCE_FILES = "SELECT kind, name, sha256 FROM loaded_file WHERE kind IN ('sequences', 'id_map')"
SEQUENCE_GENES = (
    "SELECT $1 AS snapshot, sequence_set_id, line, length, gene_id FROM sequence_gene_at($1)"
)


class HomologueProvider(InputProvider):
    requirement = "Load protein FASTA, or run `gowh fetch SPECIES... --sequences`."

    def find_provenance(
        self, con: DuckDBPyConnection, snapshot: SnapshotInput
    ) -> Provenance | None:
        files = [RunInput(*row) for row in con.execute(SEQUENCE_FILES).fetchall()]
        others = OtherSpeciesProvider().find_provenance(con, snapshot)
        if not others or all(file.kind != "sequences" for file in files):
            return None
        return others._replace(files=[*others.files, *files])

    def prepare_data(self, database: Path, snapshot: SnapshotInput, executor: Executor) -> None:
        with open_read_only(database) as con:
            sequences = _load_sequence_genes(con, [snapshot.name, *_list_others(con, snapshot)])
        is_query, set_ids = sequences["snapshot"] == snapshot.name, sequences["sequence_set_id"]
        pairs = product(set_ids[is_query].unique().tolist(), set_ids[~is_query].unique().tolist())
        search_homologues(database, sorted(pairs), executor)

    def load_arrays(
        self,
        con: DuckDBPyConnection,
        snapshot: SnapshotInput,
        provenance: Provenance,
        index: MatrixIndex,
    ) -> Mapping[str, Homologues]:
        others = provenance.list_snapshots()
        sequences = _load_sequence_genes(con, [snapshot.name, *others])
        with index.register_relations(con), register_frames(con, snapshot_sequence=sequences):
            counts, hits = fetch_step_arrays(
                con,
                "genes/select_homologues",
                snapshot=snapshot.name,
                release=snapshot.release,
                taken_on=snapshot.taken_on,
                others=others,
            )
        shape, pairs = (len(index.genes), counts["gene_count"][0]), (hits["gene"], hits["other"])
        matrices = (csr_array((hits[name], pairs), shape) for name in Homologues._fields)
        return dict.fromkeys(ASPECTS, Homologues(*matrices))

    def build_example(self, known: csr_array, ancestors: csr_array) -> Homologues:
        hits = csr_array(eye_array(known.shape[0], k=2, dtype=np.float32))
        return Homologues(hits / 2, hits * 200, hits / 2)


def _list_others(con: DuckDBPyConnection, snapshot: SnapshotInput) -> list[str]:
    provenance = OtherSpeciesProvider().find_provenance(con, snapshot)
    return provenance.list_snapshots() if provenance else []


def _load_sequence_genes(con: DuckDBPyConnection, snapshots: list[str]) -> DataFrame:
    return concat([con.execute(SEQUENCE_GENES, [name]).df() for name in snapshots])
