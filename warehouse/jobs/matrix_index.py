"""Maps genes to matrix rows, and terms to matrix columns."""

from contextlib import AbstractContextManager

import numpy as np
from duckdb import DuckDBPyConnection
from pandas import DataFrame
from scipy.sparse import csr_array

from gowh.warehouse.jobs.matrices import build_hierarchy_matrices, build_pair_matrix
from gowh.warehouse.store.steps import Arrays, fetch_step_arrays, register_frames


class MatrixIndex:
    """The indexes that a staging step returns, with the hierarchy of their terms.

    `genes` has `gene` and `gene_id`, and `terms` has `term`, `term_id`, `aspect` and `ic`. Each is
    sorted by its index. The terms of an aspect are contiguous, with parents before children.
    `accessions` has the `gene` of every `gene_id` of a locus.
    """

    def __init__(
        self,
        con: DuckDBPyConnection,
        release: str,
        genes: Arrays,
        terms: Arrays,
        accessions: Arrays | None = None,
    ) -> None:
        self.genes, self.terms = DataFrame(genes), DataFrame(terms)
        self.accessions = self.genes if accessions is None else DataFrame(accessions)
        with self.register_relations(con):
            [pairs] = fetch_step_arrays(con, "genes/select_ancestor_pairs", release=release)
        self.parents, self.ancestors = build_hierarchy_matrices(pairs, len(self.terms))

    def register_relations(self, con: DuckDBPyConnection) -> AbstractContextManager[None]:
        """Expose `gene_index`, `accession_index` and `term_index` to SQL in the block."""
        return register_frames(
            con, gene_index=self.genes, accession_index=self.accessions, term_index=self.terms
        )

    def build_matrix(self, pairs: Arrays) -> csr_array:
        """Return the genes-by-terms matrix of `pairs`, over all aspects."""
        return build_pair_matrix(pairs, (len(self.genes), len(self.terms)))

    def find_columns(self, aspect: str) -> slice:
        columns = np.flatnonzero(self.terms["aspect"] == aspect)
        return slice(int(columns[0]), int(columns[-1]) + 1) if len(columns) else slice(0, 0)
