"""Similarity of a text to the centroid of the papers that are labelled with a term."""

import numpy as np
from scipy.sparse import csr_array, vstack

from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.kernels.postings import Postings
from gowh.warehouse.papers.methods.learned.blocks import RaggedIndices


class Centroids:
    def __init__(self, papers: csr_array, labels: csr_array) -> None:
        """Sum the L2-normalised rows of `papers` by term."""
        self.papers, self.labels, self.paper_counts = papers, labels, labels.sum(axis=0)
        # All terms without papers map to one empty last row.
        label_terms = np.flatnonzero(self.paper_counts)
        self.term_rows = np.where(
            self.paper_counts, np.cumsum(self.paper_counts > 0) - 1, len(label_terms)
        )
        empty_row = csr_array((1, papers.shape[1]), dtype=np.float32)
        sums = csr_array(vstack([labels[:, label_terms].T @ papers, empty_row]))
        self.sums, self.squared_norms = Postings(sums), sums.power(2).sum(axis=1)

    def compute_features(
        self, texts: csr_array, query_rows: csr_array, terms: Indices
    ) -> list[Floats]:
        """Return the cosine and the dot product of each text with the centroids of its `terms`.

        `query_rows` is 1 at the text's row in `papers`, if any; that row is subtracted.
        """
        indexed_texts, term_rows = query_rows @ self.papers, self.term_rows[terms]
        candidates = RaggedIndices.from_rows(terms)
        query_labels = candidates.gather_values(query_rows @ self.labels).reshape(terms.shape)
        text_products, indexed_products = (
            np.take_along_axis(self.sums.dot(vectors), term_rows, axis=1)
            for vectors in (texts, indexed_texts)
        )
        paper_counts = self.paper_counts[terms] - query_labels
        self_products = (texts * indexed_texts).sum(axis=1)[:, None]
        products = (text_products - query_labels * self_products) * (paper_counts > 0)
        squared_norms = self.squared_norms[term_rows] - query_labels * (2 * indexed_products - 1)
        return [
            products / np.sqrt(np.maximum(squared_norms, 1)),
            products / np.maximum(paper_counts, 1),
        ]
