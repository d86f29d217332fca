"""Builds training sets by masking annotations; the masked annotations are the positive labels."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.sparse import csr_array

from gowh.warehouse.genes.methods.annotation_data import EvidenceCategory
from gowh.warehouse.genes.methods.learned.evidence import RECENT_YEARS, Evidence
from gowh.warehouse.kernels.masking import sample_masking_order

MASKED_PAPER_FRACTION = 0.3
MAX_PAPER_ROW_COUNT, MASKED_SCREEN_FRACTION = 50, 0.15
MASKED_LEAF_COUNT = 3


class TrainingSet(NamedTuple):
    """The inputs `known` and `evidence`, and the pairs that were `gained` after them.

    `is_trainable_term` is False for terms absent from the unmasked rows. Their presence in the
    term set would leak the label.
    """

    known: csr_array
    evidence: Evidence | None
    gained: csr_array
    is_trainable_term: NDArray[np.bool_]


def build_paper_sets(evidence: Evidence, current: csr_array, rng: Generator) -> list[TrainingSet]:
    """Return a set without the recently dated rows, and one without the newest papers.

    `current` has the experimental pairs of `evidence`. Other species' rows are masked alike.
    """
    rows, other_rows = evidence.rows, evidence.others.rows
    is_experiment = rows.category == EvidenceCategory.EXPERIMENT
    pmids = np.unique(rows.pmid[rows.pmid > 0])
    last_pmid = np.quantile(pmids, 1 - MASKED_PAPER_FRACTION) if len(pmids) else np.inf
    is_screen = np.bincount(rows.reference)[rows.reference] > MAX_PAPER_ROW_COUNT
    training_sets = []
    for is_masked, is_other_masked in (
        (find_recent_rows(evidence), other_rows.age < RECENT_YEARS),
        (rows.pmid > last_pmid, other_rows.pmid > last_pmid),
    ):
        # A large screen would dominate the labels or be absent, so it is masked gene by gene.
        is_masked_gene = rng.random(current.shape[0]) < MASKED_SCREEN_FRACTION
        mask = np.where(is_screen, is_masked_gene[rows.gene] & is_experiment, is_masked)
        earlier = evidence.select_rows(~mask, ~is_other_masked)
        known = earlier.select_experimental_pairs()
        is_trainable = evidence.data.count_propagated(earlier.rows).sum(axis=0) > 0
        training_sets.append(
            TrainingSet(known, earlier, subtract_pairs(current, known), is_trainable)
        )
    return training_sets


def find_recent_rows(evidence: Evidence) -> NDArray[np.bool_]:
    """Computed rows get a new date whenever they are regenerated, so they are never recent."""
    computed_categories = EvidenceCategory.ELECTRONIC, EvidenceCategory.PHYLOGENY
    is_computed = np.isin(evidence.rows.category, computed_categories)
    return (evidence.rows.age < RECENT_YEARS) & ~is_computed


def build_leaf_sets(
    known: csr_array, parents: csr_array, evidence: Evidence | None, rng: Generator
) -> list[TrainingSet]:
    """Return two sets, each without MASKED_LEAF_COUNT random leaves of each gene of `known`."""
    training_sets, is_trainable = [], np.ones(known.shape[1], bool)
    for _ in range(2):
        step, gained = sample_masking_order(known, parents, rng), known.copy()
        gained.data = ((step > 0) & (step <= MASKED_LEAF_COUNT)).astype(known.dtype)
        gained.eliminate_zeros()
        training_sets.append(
            TrainingSet(subtract_pairs(known, gained), evidence, gained, is_trainable)
        )
    return training_sets


def subtract_pairs(pairs: csr_array, other_pairs: csr_array) -> csr_array:
    difference = csr_array(pairs - pairs.multiply(other_pairs))
    difference.eliminate_zeros()
    return difference
