"""The data of the input provider `annotations`."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import Floats, Indices, build_indicator_matrix


class EvidenceCategory(IntEnum):
    """BINDING is any row that is directly on protein binding, whatever its evidence code."""

    EXPERIMENT = 0
    ELECTRONIC = 1
    PHYLOGENY = 2
    OTHER = 3
    BINDING = 4
    SIMILARITY = 5


class AnnotationRows(NamedTuple):
    """Parallel arrays. `reference` indexes the references; a missing `pmid` or `partner` is -1.

    `age` is the years from a row's date to the snapshot's, and infinite for an undated row.
    """

    gene: Indices
    term: Indices
    category: Indices
    reference: Indices
    pmid: Indices
    partner: Indices
    age: Floats

    def select_rows(self, mask: np.ndarray) -> AnnotationRows:
        return AnnotationRows(*(column[mask] for column in self))

    def build_reference_matrix(self, gene_count: int) -> csr_array:
        """Return genes by the references that their rows cite."""
        shape = gene_count, int(self.reference.max(initial=0)) + 1
        return build_indicator_matrix(self.gene, self.reference, shape)


class SnapshotAnnotations(NamedTuple):
    """`family_features` is genes by domains, orthologues and the words of gene names."""

    rows: AnnotationRows
    family_features: csr_array


@dataclass(frozen=True)
class AnnotationData:
    """A snapshot's rows of every evidence code and aspect.

    Term indices span all aspects. `columns` has those of the columns of `known`.
    """

    snapshot: SnapshotAnnotations
    ancestors: csr_array
    term_words: csr_array
    columns: Indices

    def count_direct(self, rows: AnnotationRows) -> csr_array:
        """Return genes by all terms: the number of `rows` that name the term."""
        shape = self.snapshot.family_features.shape[0], self.ancestors.shape[0]
        return csr_array((np.ones(len(rows.gene), np.float32), (rows.gene, rows.term)), shape)

    def count_propagated(self, rows: AnnotationRows) -> csr_array:
        """Return a matrix shaped like `known`: the number of `rows` that imply the term."""
        return csr_array(self.count_direct(rows) @ self.ancestors[:, self.columns])
