"""The base class of the methods in which similar genes vote."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar

from scipy.sparse import csr_array

from gowh.warehouse.genes.methods.interface import GeneMethod
from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.kernels.propagated_similarity import find_nearest_genes


class NeighbourMethod(GeneMethod):
    # The values that tuning tries, as in the paper.
    k_grid: ClassVar[Sequence[int]] = (1, 2, 3, 4, 5, 10, 20, 30, 40, 50)
    threshold_grid: ClassVar[Sequence[float]] = (0,)

    def __init__(self, k: int, threshold: float) -> None:
        """`k` neighbours vote. Term matches below `threshold` add nothing to gene similarity."""
        if k < 1 or not 0 <= threshold <= 1:
            raise ValueError("k must be at least 1, and threshold from 0 to 1")
        self.k, self.threshold = k, threshold

    @abstractmethod
    def sum_votes(self, genes: Indices, weights: csr_array) -> Floats:
        """Score all terms for `genes`. `weights` has each neighbour's similarity divided by k."""

    def score(self, genes: Indices) -> Floats:
        return next(self.score_for_each_k(genes, [self.k]))

    def score_for_each_k(self, genes: Indices, k_values: Sequence[int]) -> Iterator[Floats]:
        """Yield the scores for each of `k_values`, from one search for neighbours."""
        context, shape = self.context, (len(genes), self.known.shape[0])
        nearest = find_nearest_genes(
            self.known, context.parents, context.ic, genes, max(k_values), self.threshold
        )
        for k in k_values:
            is_voter = nearest.rank <= k
            entries = nearest.value[is_voter] / k, (nearest.row[is_voter], nearest.column[is_voter])
            yield self.sum_votes(genes, csr_array(entries, shape=shape))
