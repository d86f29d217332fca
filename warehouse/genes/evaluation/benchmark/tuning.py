"""Chooses k and the threshold by five-fold cross-validation inside the training rows."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array

from gowh.warehouse.genes.methods.interface import MethodInputs
from gowh.warehouse.genes.methods.neighbours import NeighbourMethod
from gowh.warehouse.genes.scoring import split_into_batches
from gowh.warehouse.kernels.arrays import find_nonempty_rows
from gowh.warehouse.kernels.masking import sample_masking_order
from gowh.warehouse.kernels.metrics import compute_recovered_fractions

FOLD_COUNT = 5
# The paper tunes with three terms hidden.
HIDDEN_PER_GENE = 3


class Trial(NamedTuple):
    k: int
    threshold: float
    raccuracy: float


def cross_validate(
    method: NeighbourMethod, train: csr_array, context: MethodInputs, rng: Generator
) -> list[Trial]:
    """Try the method's grid, and return the trials best first; lower values win ties.

    Each fold's genes in turn lose more leaves, while the other genes keep their training rows.
    """
    entry_folds = (rng.permutation(train.shape[0]) % FOLD_COUNT)[train.nonzero()[0]]
    step = sample_masking_order(train, context.parents, rng)
    is_maskable = (step > 0) & (step <= HIDDEN_PER_GENE)
    totals, gene_count = np.zeros((len(method.threshold_grid), len(method.k_grid))), 0
    for fold in range(FOLD_COUNT):
        hidden = train.copy()
        hidden.data *= is_maskable & (entry_folds == fold)
        hidden.eliminate_zeros()
        genes = find_nonempty_rows(hidden)
        gene_count += len(genes)
        method.fit(train - hidden, context)
        for row, threshold in enumerate(method.threshold_grid):
            method.threshold = threshold
            for batch in (genes[rows] for rows in split_into_batches(len(genes), train.shape)):
                pairs = train[batch], hidden[batch]
                for column, scores in enumerate(method.score_for_each_k(batch, method.k_grid)):
                    fractions = compute_recovered_fractions(scores.astype(np.float32), *pairs)
                    totals[row, column] += fractions.sum()
    trials = [
        Trial(method.k_grid[column], method.threshold_grid[row], total / max(gene_count, 1))
        for (row, column), total in np.ndenumerate(totals)
    ]
    return sorted(trials, key=lambda trial: (-trial.raccuracy, trial.k, trial.threshold))
