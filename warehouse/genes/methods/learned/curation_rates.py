"""Estimates, from a snapshot's recently dated rows, how likely each gene is to gain a term."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from gowh.warehouse.genes.methods.annotation_data import EvidenceCategory
from gowh.warehouse.genes.methods.learned.evidence import RECENT_YEARS, Evidence
from gowh.warehouse.genes.methods.learned.training_sets import find_recent_rows, subtract_pairs
from gowh.warehouse.kernels.arrays import Floats, Indices, build_indicator_matrix
from gowh.warehouse.kernels.logistic import fit_logistic_regression

# A four-year rate is factor * r ** exponent, where r is the rate of the last RECENT_YEARS. These
# were chosen on five species from 2014 to 2019. Dates also mark revisions, so r is not doubled.
SPECIES_FACTOR, SPECIES_EXPONENT = 0.66, 0.5
GENE_FACTOR, GENE_EXPONENT = 0.85, 0.9
ASPECT_FACTORS = {"BP": 0.85, "MF": 1.05, "CC": 1.05}
# Just below the lowest recent rate in that fit, among genes that have a term.
MIN_RECENT_RATE = 0.02


class CurationRates(NamedTuple):
    """For each gene, the probability of gaining an experimental term of the aspect in four years.

    `species_rate` depends only on whether the gene has a term, and `gene_rate` on all its rows.
    """

    species_rate: Floats
    gene_rate: Floats

    def scale_probabilities(self, probabilities: Floats, genes: Indices) -> None:
        """Convert P(term | the gene gains a term), as `genes` by terms, to P(term), in place.

        The factor moves from `species_rate` to `gene_rate` as the probability approaches 1. A
        gene's own rate is informative for its strong predictions, and noise for its weak ones.
        """
        species_rate = self.species_rate[genes, None].astype(np.float32)
        log_ratio = np.log(self.gene_rate[genes, None] / species_rate, dtype=np.float32)
        probabilities *= species_rate * np.exp(log_ratio * probabilities)


def estimate_curation_rates(evidence: Evidence, aspect: str) -> CurationRates:
    """Regress the gains of the last RECENT_YEARS on the rows before them."""
    rows, data = evidence.rows, evidence.data
    is_recent = find_recent_rows(evidence)
    is_experiment = (rows.category == EvidenceCategory.EXPERIMENT) & np.isin(
        rows.term, data.columns
    )
    recent_pairs, earlier_pairs = (
        data.count_direct(rows.select_rows(is_experiment & mask)).sign()
        for mask in (is_recent, ~is_recent)
    )
    has_gain = np.diff(subtract_pairs(recent_pairs, earlier_pairs).indptr) > 0
    earlier_rows = rows._replace(age=rows.age - RECENT_YEARS).select_rows(~is_recent)
    earlier_table, table = map(_describe_genes, (evidence._replace(rows=earlier_rows), evidence))
    had_term, has_term = earlier_table[:, 1].astype(int), table[:, 1].astype(int)
    rates = (np.bincount(had_term, has_gain, 2) + 1) / (np.bincount(had_term, minlength=2) + 5)
    rates[1] = max(rates[1], MIN_RECENT_RATE)
    recent_rate, factor = rates[has_term], ASPECT_FACTORS[aspect]
    species_rate = factor * SPECIES_FACTOR * recent_rate**SPECIES_EXPONENT
    log_odds_ratio = table @ fit_logistic_regression(earlier_table, has_gain) - logit(recent_rate)
    gene_rate = expit(logit(factor * GENE_FACTOR * recent_rate**GENE_EXPONENT) + log_odds_ratio)
    # A ratio below 1/e would let a larger probability give a smaller score.
    return CurationRates(species_rate, np.maximum(gene_rate, species_rate / np.e))


def _describe_genes(evidence: Evidence) -> Floats:
    """Return genes by features: 1, whether it has a term, and logarithms of counts."""
    rows, orthologues = evidence.rows, evidence.others.orthologues
    gene_count, is_in_aspect = orthologues.shape[0], np.isin(rows.term, evidence.data.columns)
    is_experiment = rows.category == EvidenceCategory.EXPERIMENT

    def count_distinct(values: Indices, mask: np.ndarray) -> Indices:
        shape = gene_count, int(values.max(initial=0)) + 1
        return np.diff(build_indicator_matrix(rows.gene[mask], values[mask], shape).indptr)

    counts = [
        count_distinct(rows.term, is_experiment & is_in_aspect),
        count_distinct(rows.term, is_experiment & ~is_in_aspect),
        count_distinct(rows.term, ~is_experiment & is_in_aspect),
        count_distinct(rows.term, rows.category == EvidenceCategory.SIMILARITY),
        count_distinct(rows.reference, is_experiment),
        count_distinct(rows.reference, is_experiment & (rows.age < RECENT_YEARS)),
        count_distinct(rows.reference, rows.category == EvidenceCategory.BINDING),
        orthologues @ np.bincount(evidence.others.rows.gene, minlength=orthologues.shape[1]),
    ]
    return np.column_stack([np.ones(gene_count), counts[0] > 0, *np.log1p(counts)])
