"""dRW and its variants: a random walk from a gene's terms down to their descendants."""

from typing import Self

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.genes.methods.interface import GeneMethod, MethodInputs
from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.kernels.walk import (
    compute_downward_walk,
    compute_lin_transitions,
    compute_uniform_transitions,
)

# The probability that the walk takes another step, as in the paper.
ETA = 0.5


class Drw(GeneMethod):
    def compute_transitions(self, known: csr_array, context: MethodInputs) -> csr_array:
        return compute_lin_transitions(context.parents, context.ic)

    def fit(self, known: csr_array, context: MethodInputs) -> Self:
        self.walk = compute_downward_walk(self.compute_transitions(known, context), ETA)
        return super().fit(known, context)

    def score(self, genes: Indices) -> Floats:
        return np.asarray((self.known[genes] @ self.walk).toarray())


class DrwCorpus(Drw):
    def compute_transitions(self, known: csr_array, context: MethodInputs) -> csr_array:
        # The warehouse's information content would include the hidden rows.
        ic = np.log((known.shape[0] + 1) / (known.sum(axis=0) + 1))
        return compute_lin_transitions(context.parents, ic)


class DrwEqual(Drw):
    def compute_transitions(self, known: csr_array, context: MethodInputs) -> csr_array:
        return compute_uniform_transitions(context.parents)
