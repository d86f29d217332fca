"""Provides the rows of every evidence code and aspect of the predicted snapshot."""

from collections.abc import Mapping

import numpy as np
from duckdb import DuckDBPyConnection
from scipy.sparse import csr_array, eye_array

from gowh.warehouse.genes.inputs.provider_interface import InputProvider, Provenance
from gowh.warehouse.genes.inputs.snapshots import SnapshotInput
from gowh.warehouse.genes.methods.annotation_data import (
    AnnotationData,
    AnnotationRows,
    EvidenceCategory,
    SnapshotAnnotations,
)
from gowh.warehouse.jobs.matrices import build_pair_matrix
from gowh.warehouse.jobs.matrix_index import MatrixIndex
from gowh.warehouse.kernels.arrays import build_indicator_matrix
from gowh.warehouse.kernels.text_vectors import count_words
from gowh.warehouse.settings import ASPECTS
from gowh.warehouse.store.steps import fetch_column, fetch_step_arrays

TERM_NAMES = "SELECT name FROM term_index JOIN term_at(?) USING (term_id) ORDER BY term"


class AnnotationsProvider(InputProvider):
    def find_provenance(self, con: DuckDBPyConnection, snapshot: SnapshotInput) -> Provenance:
        return Provenance(snapshot.list_run_inputs(), snapshot.taken_on)

    def load_arrays(
        self,
        con: DuckDBPyConnection,
        snapshot: SnapshotInput,
        provenance: Provenance,
        index: MatrixIndex,
    ) -> Mapping[str, AnnotationData]:
        annotations = _load_annotations(con, snapshot, index)
        with index.register_relations(con):
            term_words = count_words(fetch_column(con, TERM_NAMES, snapshot.release), {})
        ancestors, terms = index.ancestors.astype(np.float32), np.arange(len(index.terms))
        return {
            aspect: AnnotationData(
                annotations, ancestors, term_words, terms[index.find_columns(aspect)]
            )
            for aspect in ASPECTS
        }

    def build_example(self, known: csr_array, ancestors: csr_array) -> AnnotationData:
        term_words = csr_array(eye_array(known.shape[1], dtype=np.float32))
        annotations, columns = _build_example_annotations(known), np.arange(known.shape[1])
        return AnnotationData(annotations, ancestors.astype(np.float32), term_words, columns)


def _load_annotations(
    con: DuckDBPyConnection, snapshot: SnapshotInput, index: MatrixIndex
) -> SnapshotAnnotations:
    with index.register_relations(con):
        rows, features = fetch_step_arrays(
            con,
            "genes/select_annotation_rows",
            snapshot=snapshot.name,
            release=snapshot.release,
            taken_on=snapshot.taken_on,
        )
    shape = len(index.genes), int(features["feature"].max(initial=0)) + 1
    return SnapshotAnnotations(AnnotationRows(**rows), build_pair_matrix(features, shape))


def _build_example_annotations(known: csr_array) -> SnapshotAnnotations:
    gene, term = known.nonzero()
    rng = np.random.default_rng(0)
    category = rng.integers(len(EvidenceCategory), size=len(gene))
    reference = rng.integers(known.shape[0], size=len(gene))
    partner = np.where(category == EvidenceCategory.BINDING, reference, -1)
    rows = AnnotationRows(gene, term, category, reference, reference + 1, partner, reference / 20)
    return SnapshotAnnotations(rows, build_indicator_matrix(gene, gene % 20, (known.shape[0], 20)))
