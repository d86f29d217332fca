"""ITSS: the most similar genes vote with their terms, and only close term matches count."""

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.genes.methods.neighbours import NeighbourMethod
from gowh.warehouse.kernels.arrays import Floats, Indices


class Itss(NeighbourMethod):
    threshold_grid = tuple(tenths / 10 for tenths in range(11))

    def __init__(self, k: int = 50, threshold: float = 0.9) -> None:
        super().__init__(k, threshold)

    def sum_votes(self, genes: Indices, weights: csr_array) -> Floats:
        return np.asarray((weights @ self.known).toarray())
