"""Genes-by-genes matrices with the weight of each neighbour's vote."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from gowh.warehouse.genes.methods.annotation_data import AnnotationRows
from gowh.warehouse.kernels.arrays import Floats, Indices, build_indicator_matrix, normalise_rows
from gowh.warehouse.kernels.sparse_top_k import find_nearest_rows
from gowh.warehouse.kernels.text_vectors import compute_idf, compute_tf_idf

NEIGHBOUR_COUNT = 60
# Bounds the search, which is quadratic in the gene count. Human has about 12,000 in BP.
MAX_NEIGHBOUR_CANDIDATES = 20_000
MAX_PAPER_GENE_COUNT = 30


def compute_similarity_weights(features: csr_array, genes: Indices, voters: Indices) -> csr_array:
    """Weight, for each of `genes`, the nearest `voters` by the TF-IDF cosine of `features`."""
    features = csr_array(features.sign())
    profiles = compute_tf_idf(
        features, compute_idf(features, column_count=features.shape[1]) - 0.99
    )
    if len(voters) > MAX_NEIGHBOUR_CANDIDATES:
        rng = np.random.default_rng(0)
        voters = np.sort(rng.choice(voters, MAX_NEIGHBOUR_CANDIDATES, replace=False))
    genes = genes[np.diff(profiles.indptr)[genes] > 0].astype(np.int32)
    nearest = find_nearest_rows(profiles, genes, voters, NEIGHBOUR_COUNT)
    entries = (nearest.value**2).astype(float), (genes[nearest.row], nearest.column)
    weights = normalise_rows(csr_array(entries, shape=(features.shape[0],) * 2), pseudocount=0.3)
    return csr_array(weights.astype(np.float32))


def compute_co_citation_weights(rows: AnnotationRows, gene_count: int) -> csr_array:
    papers = rows.select_rows(rows.pmid > 0).build_reference_matrix(gene_count)
    other_gene_counts = papers.sum(axis=0) - 1
    return _normalise_off_diagonal(
        csr_array(weight_citations(papers, other_gene_counts) @ papers.T)
    )


def weight_citations(citations: csr_array, gene_counts: Floats) -> csr_array:
    """Divide each paper's column by its `gene_counts`, and drop the papers on many genes."""
    weights = (gene_counts <= MAX_PAPER_GENE_COUNT) / np.maximum(gene_counts, 1)
    return csr_array(citations @ diags_array(weights))


def compute_interaction_weights(rows: AnnotationRows, gene_count: int) -> csr_array:
    interactions = rows.select_rows(rows.partner >= 0)
    pairs = build_indicator_matrix(interactions.gene, interactions.partner, (gene_count,) * 2)
    pairs = csr_array((pairs + pairs.T).sign())
    # A hub is weak evidence about any one of its partners.
    hub_weights = diags_array(1 / np.sqrt(1 + pairs.sum(axis=0)))
    return _normalise_off_diagonal(csr_array(pairs @ hub_weights))


def _normalise_off_diagonal(weights: csr_array) -> csr_array:
    return normalise_rows(csr_array(weights - diags_array(weights.diagonal())), pseudocount=0.5)
