"""Loads the staged terms as a sparse matrix."""

from typing import NamedTuple

import numpy as np
from duckdb import DuckDBPyConnection
from scipy.sparse import csr_array

from gowh.warehouse.store.steps import Arrays, fetch_step_arrays

PREDICTED = 2


class GeneSetMatrix(NamedTuple):
    """`members` is terms by background genes: 1 for an annotation, and PREDICTED for the others."""

    genes: Arrays
    terms: Arrays
    members: csr_array


def load_gene_set_matrix(
    con: DuckDBPyConnection, min_size: int | None, max_size: int | None
) -> GeneSetMatrix:
    genes, terms, pairs = fetch_step_arrays(
        con, "enrich/select_gene_sets", min_size=min_size, max_size=max_size
    )
    shape = len(terms["term_id"]), len(genes["gene_id"])
    values = np.where(pairs["is_predicted"], PREDICTED, 1).astype(np.int8)
    return GeneSetMatrix(genes, terms, csr_array((values, (pairs["term"], pairs["gene"])), shape))
