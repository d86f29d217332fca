"""dRW-kNN: a gene's own walk, plus the votes of its most similar genes."""

from typing import Self

from scipy.sparse import csr_array

from gowh.warehouse.genes.methods.drw import Drw
from gowh.warehouse.genes.methods.interface import MethodInputs
from gowh.warehouse.genes.methods.neighbours import NeighbourMethod
from gowh.warehouse.kernels.arrays import Floats, Indices


class DrwKnn(NeighbourMethod):
    """A neighbour votes with its walk, and with 1 for its known terms.

    That vote is ``known @ walk + residual``. By linearity the neighbours' terms can be summed
    first and walked once, so no gene's walk has to be stored.
    """

    def __init__(self, k: int = 50) -> None:
        super().__init__(k, threshold=0)

    def fit(self, known: csr_array, context: MethodInputs) -> Self:
        self.walk = Drw().fit(known, context).walk
        # A gene that has a term has all its ancestors, so its walk gives it the column's sum.
        self.residual = csr_array(known.multiply(1 - self.walk.sum(axis=0)))
        return super().fit(known, context)

    def sum_votes(self, genes: Indices, weights: csr_array) -> Floats:
        summed_terms = self.known[genes] + weights @ self.known
        scores: Floats = (summed_terms @ self.walk).toarray()
        scores += (weights @ self.residual).toarray()
        return scores
