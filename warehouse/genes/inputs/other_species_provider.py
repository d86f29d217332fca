"""Provides the experimental rows of the other species, with orthologues and gene families."""

from collections.abc import Mapping

import numpy as np
from duckdb import DuckDBPyConnection
from scipy.sparse import csr_array, eye_array

from gowh.warehouse.genes.inputs.provider_interface import InputProvider, Provenance
from gowh.warehouse.genes.inputs.snapshots import SnapshotInput
from gowh.warehouse.genes.methods.other_species_data import OtherSpeciesData, OtherSpeciesRows
from gowh.warehouse.jobs.matrix_index import MatrixIndex
from gowh.warehouse.jobs.records import RunInput
from gowh.warehouse.kernels.arrays import build_indicator_matrix
from gowh.warehouse.kernels.sparse_top_k import find_nearest_rows
from gowh.warehouse.kernels.text_vectors import compute_idf, compute_tf_idf
from gowh.warehouse.settings import ASPECTS
from gowh.warehouse.store.steps import Arrays, fetch_step_arrays, run_step

FAMILY_NEIGHBOUR_COUNT = 30
# Unrelated genes of two species can have one symbol. Orthologues also share names or domains.
MIN_ORTHOLOGUE_SIMILARITY = 0.25


class OtherSpeciesProvider(InputProvider):
    requirement = "Load annotations of another species that are not newer than it."

    def find_provenance(
        self, con: DuckDBPyConnection, snapshot: SnapshotInput
    ) -> Provenance | None:
        others = run_step(
            con, "genes/find_other_species", taxon_id=snapshot.taxon_id, taken_on=snapshot.taken_on
        ).values
        files = [RunInput("snapshot", name, sha256) for name, sha256 in others]
        return Provenance(files, snapshot.taken_on) if files else None

    def load_arrays(
        self,
        con: DuckDBPyConnection,
        snapshot: SnapshotInput,
        provenance: Provenance,
        index: MatrixIndex,
    ) -> Mapping[str, OtherSpeciesData]:
        with index.register_relations(con):
            genes, rows, ancestor_pairs, features, candidates, domain_pairs = fetch_step_arrays(
                con,
                "genes/select_other_species",
                snapshot=snapshot.name,
                release=snapshot.release,
                taken_on=snapshot.taken_on,
                is_uncurated=snapshot.is_uncurated,
                others=provenance.list_snapshots(),
            )
        links = _link_genes(features, candidates, (len(index.genes), len(genes["gene_id"])))
        other_term, term, distance = ancestor_pairs.values()
        shape = int(rows["other_term"].max(initial=0)) + 1, len(index.terms)
        ancestors = build_indicator_matrix(other_term, term, shape)
        identity = build_indicator_matrix(other_term[distance == 0], term[distance == 0], shape)
        domain_terms = build_indicator_matrix(
            domain_pairs["other"], domain_pairs["term"], (len(genes["gene_id"]), len(index.terms))
        )
        return {
            aspect: OtherSpeciesData(
                genes["snapshot"],
                genes["gene_id"],
                OtherSpeciesRows(*rows.values()),
                ancestors[:, index.find_columns(aspect)],
                identity[:, index.find_columns(aspect)],
                *links,
                domain_terms[:, index.find_columns(aspect)],
            )
            for aspect in ASPECTS
        }

    def build_example(self, known: csr_array, ancestors: csr_array) -> OtherSpeciesData:
        gene_count, term_count = known.shape
        gene, term = known.nonzero()
        gene_ids = [f"MGI:{other}" for other in range(gene_count)]
        links = csr_array(eye_array(gene_count, k=1, dtype=np.float32))
        return OtherSpeciesData(
            np.full(gene_count, "mouse"),
            np.array(gene_ids),
            OtherSpeciesRows(gene, term, gene + 1, gene / 20),
            ancestors.astype(np.float32),
            csr_array(eye_array(term_count, dtype=np.float32)),
            links,
            links / 2,
            known.astype(np.float32),
        )


def _link_genes(
    features: Arrays, candidates: Arrays, shape: tuple[int, int]
) -> tuple[csr_array, csr_array]:
    """Return the orthologues and the family similarities, as genes by other genes."""
    gene_count, node_count = shape[0], sum(shape)
    feature_count = int(features["feature"].max(initial=0)) + 1
    counts = build_indicator_matrix(
        features["node"], features["feature"], (node_count, feature_count)
    )
    profiles = compute_tf_idf(counts, compute_idf(counts, column_count=feature_count) - 0.99)
    genes, others = np.split(np.arange(node_count, dtype=np.int32), [gene_count])
    nearest = find_nearest_rows(profiles, genes, others, FAMILY_NEIGHBOUR_COUNT)
    similarity = csr_array((nearest.value, (nearest.row, nearest.column - gene_count)), shape)
    gene, other, is_named = candidates.values()
    cosine = profiles[gene].multiply(profiles[other + gene_count]).sum(axis=1)
    is_orthologue = is_named | (cosine >= MIN_ORTHOLOGUE_SIMILARITY)
    return build_indicator_matrix(gene[is_orthologue], other[is_orthologue], shape), similarity
