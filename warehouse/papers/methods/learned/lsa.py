"""Latent semantic analysis (LSA): text similarity through stems that co-occur in papers."""

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.kernels.threads import limit_blas_threads

MAX_STEM_COUNT, COMPONENT_COUNT, FEATURE_COMPONENT_COUNT = 15_000, 128, 16


class LsaModel:
    def __init__(self, papers: csr_array, names: csr_array, descriptions: csr_array) -> None:
        """Fit a truncated SVD of `papers`. All three matrices have one column per stem."""
        from scipy.sparse.linalg import svds  # A slow import that queries do not need.

        self.names, self.descriptions = names, descriptions
        paper_counts = papers.sign().sum(axis=0)
        stem_count = min(MAX_STEM_COUNT, np.count_nonzero(paper_counts))
        self.stems = np.sort(np.argsort(-paper_counts, kind="stable")[:stem_count])
        self.basis = np.zeros((len(self.stems), COMPONENT_COUNT), dtype=np.float32)
        # If `rank` were close to the size of a small vocabulary, ARPACK would add random vectors.
        if rank := min(COMPONENT_COUNT, papers.shape[0] // 4, len(self.stems) // 4):
            with limit_blas_threads():
                _, singular_values, components = svds(papers[:, self.stems], rank, tol=0.1, rng=0)
            self.basis[:, :rank] = components[np.argsort(-singular_values)].T

    def compute_features(self, texts: csr_array, terms: Indices) -> list[Floats]:
        """Return each text's cosines with its row of `terms`, and the terms' leading components."""
        unique_terms, term_indices = np.unique(terms, return_inverse=True)
        text_vectors, name_vectors, description_vectors = map(
            self.project_texts, (texts, self.names[unique_terms], self.descriptions[unique_terms])
        )
        cosines = [
            np.take_along_axis(text_vectors @ term_vectors.T, term_indices, axis=1)
            for term_vectors in (name_vectors, description_vectors)
        ]
        return [
            *cosines,
            *(values - values.max(axis=1, keepdims=True) for values in cosines),
            *description_vectors.T[:FEATURE_COMPONENT_COUNT].take(term_indices, axis=1),
        ]

    def project_texts(self, texts: csr_array) -> Floats:
        """Return a texts-by-components array with L2-normalised rows."""
        vectors = texts[:, self.stems] @ self.basis
        return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6))
