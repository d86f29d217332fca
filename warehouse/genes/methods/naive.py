"""The baseline: a term's frequency, the same for every gene."""

from typing import Self

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.genes.methods.interface import GeneMethod, MethodInputs
from gowh.warehouse.kernels.arrays import Floats, Indices, find_nonempty_rows


class Naive(GeneMethod):
    sets_known_scores_to_one = False
    scores_any_gene = is_bounded = True

    def fit(self, known: csr_array, context: MethodInputs) -> Self:
        self.frequency = known.sum(axis=0) / max(len(find_nonempty_rows(known)), 1)
        return super().fit(known, context)

    def score(self, genes: Indices) -> Floats:
        return np.tile(self.frequency, (len(genes), 1))
