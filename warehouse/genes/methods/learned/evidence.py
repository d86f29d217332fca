"""Bundles the provided inputs that `learned` reads, with empty ones where they are absent."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.genes.methods.annotation_data import (
    AnnotationData,
    AnnotationRows,
    EvidenceCategory,
)
from gowh.warehouse.genes.methods.interface import MethodInputs
from gowh.warehouse.genes.methods.other_species_data import OtherSpeciesData, OtherSpeciesRows
from gowh.warehouse.kernels.arrays import Floats, Indices

# The rows of this many years measure the rate of curation.
RECENT_YEARS = 2
MAX_RECENT_FRACTION = 0.8
# Without usable dates, a snapshot's papers are taken to be spread evenly over these years.
PAPER_SPAN_YEARS = 10


class Evidence(NamedTuple):
    """`rows` and the rows of `others` may be subsets of those that were provided."""

    data: AnnotationData
    rows: AnnotationRows
    others: OtherSpeciesData
    # The weights of the DIAMOND hits, as genes by other genes.
    homologues: csr_array

    def select_experimental_pairs(self) -> csr_array:
        is_experiment = self.rows.category == EvidenceCategory.EXPERIMENT
        return csr_array(self.data.count_propagated(self.rows.select_rows(is_experiment)).sign())

    def remove_own_rows(self) -> Evidence:
        return self._replace(rows=self.rows.select_rows(np.zeros(len(self.rows.gene), bool)))

    def select_rows(self, mask: np.ndarray, other_mask: np.ndarray) -> Evidence:
        others = replace(self.others, rows=self.others.rows.select_rows(other_mask))
        return self._replace(rows=self.rows.select_rows(mask), others=others)


def collect_evidence(context: MethodInputs, shape: tuple[int, int]) -> Evidence | None:
    """Return None without the input `annotations`. `shape` is that of the known terms."""
    if not (data := context.provided.get("annotations")):
        return None
    others = context.provided.get("other_species") or _build_empty_data(*shape)
    hits = context.provided.get("homologues")
    weights = hits.weight if hits else csr_array(others.orthologues.shape, dtype=np.float32)
    rows = data.snapshot.rows
    if not _has_usable_dates(rows):
        rows = rows._replace(age=_estimate_ages(rows.pmid, rows.reference))
    return Evidence(data, rows, others, weights)


def _has_usable_dates(rows: AnnotationRows) -> bool:
    """A converted file may have no dates, or the date of the conversion in most rows."""
    ages = rows.age[rows.category == EvidenceCategory.EXPERIMENT]
    return len(np.unique(ages)) > 1 and bool(np.mean(ages < RECENT_YEARS) <= MAX_RECENT_FRACTION)


def _estimate_ages(pmid: Indices, reference: Indices) -> Floats:
    """Return ages that follow the order of the PMIDs or, if no row has one, of the references."""
    papers, paper = np.unique(pmid if (pmid > 0).any() else reference, return_inverse=True)
    return np.asarray(PAPER_SPAN_YEARS * (1 - (paper + 0.5) / len(papers)))


def _build_empty_data(gene_count: int, term_count: int) -> OtherSpeciesData:
    no_indices = np.zeros(0, np.int32)
    rows = OtherSpeciesRows(no_indices, no_indices, no_indices, np.zeros(0))
    terms = csr_array((0, term_count), dtype=np.float32)
    links = csr_array((gene_count, 0), dtype=np.float32)
    no_names = np.zeros(0, str)
    return OtherSpeciesData(no_names, no_names, rows, terms, terms, links, links, terms)
