"""The data of the input providers `other_species` and `homologues`."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import Floats, Indices


class OtherSpeciesRows(NamedTuple):
    """Parallel arrays of experimental rows. A missing `pmid` is -1; `age` is in years."""

    gene: Indices
    term: Indices
    pmid: Indices
    age: Floats

    def select_rows(self, mask: np.ndarray) -> OtherSpeciesRows:
        return OtherSpeciesRows(*(column[mask] for column in self))


class Homologues(NamedTuple):
    """DIAMOND hits, as matrices of the predicted genes by the genes of `OtherSpeciesData`.

    `weight` is the bit score over twice the length of the longer sequence.
    """

    weight: csr_array
    bit_score: csr_array
    identity: csr_array


@dataclass(frozen=True)
class OtherSpeciesData:
    """The experimentally annotated genes of the other species, and their links to the genes."""

    # The name of the snapshot, and the id, of each other gene.
    snapshots: NDArray[np.str_]
    gene_ids: NDArray[np.str_]
    rows: OtherSpeciesRows
    # The terms of `rows` by the columns of `known`: 1 for itself and its ancestors, and for itself.
    ancestors: csr_array
    identity: csr_array
    # The predicted genes by the other genes: 1 for an orthologue, and the cosine of the families.
    orthologues: csr_array
    family_similarity: csr_array
    # Other genes by the columns of `known`: 1 where InterPro2GO implies the term. Empty unless the
    # predicted species is uncurated.
    domain_terms: csr_array

    def count_propagated(self, rows: OtherSpeciesRows) -> csr_array:
        """Return other genes by the columns of `known`: the number of `rows` that imply a term."""
        return csr_array(self._count_rows(rows) @ self.ancestors)

    def count_direct(self, rows: OtherSpeciesRows) -> csr_array:
        return csr_array(self._count_rows(rows) @ self.identity)

    def _count_rows(self, rows: OtherSpeciesRows) -> csr_array:
        shape = len(self.gene_ids), self.ancestors.shape[0]
        return csr_array((np.ones(len(rows.gene), np.float32), (rows.gene, rows.term)), shape)
