"""PILL: scores a term by its co-occurrence with the terms that a gene has."""

from typing import Self

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.genes.methods.interface import GeneMethod, MethodInputs
from gowh.warehouse.kernels.arrays import Floats, Indices

MIN_CORRELATION = 0.05


class Pill(GeneMethod):
    def fit(self, known: csr_array, context: MethodInputs) -> Self:
        counts = known.sum(axis=0)
        jaccard = csr_array(known.T) @ known
        union_sizes = (
            np.repeat(counts, np.diff(jaccard.indptr)) + counts[jaccard.indices] - jaccard.data
        )
        jaccard.data /= union_sizes
        jaccard.data[jaccard.data < MIN_CORRELATION] = 0
        jaccard.eliminate_zeros()
        self.correlation = jaccard
        return super().fit(known, context)

    def score(self, genes: Indices) -> Floats:
        known = self.known[genes]
        scores: Floats = (known @ self.correlation).toarray()
        scores /= np.maximum(known.sum(axis=1), 1)[:, None]
        return scores
