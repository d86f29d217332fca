"""GOTA's features f, stored as log(1 + f) so that a product of powers is a weighted sum.

A feature that can be missing for a query, paper or term is centred on the query's mean f. This
preserves the ranking and gives the value 0 to both a missing field and an omitted one.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import Floats, TopKEntries, select_top_k_per_row
from gowh.warehouse.papers.methods.index import Index, Queries
from gowh.warehouse.papers.methods.interface import NEIGHBOUR_COUNT, Exponents

SHORTLIST_SIZE = 500
YEAR_SPAN = 50


class PaperFeatures(NamedTuple):
    """`values` has shape (4, n_queries, SHORTLIST_SIZE); `shortlist` has the paper indices."""

    shortlist: TopKEntries
    values: Floats
    shape: tuple[int, int]


def compute_paper_features(index: Index, queries: Queries, excluded: csr_array) -> PaperFeatures:
    """Compute the text, title, reference and year features of each query's shortlist.

    The shortlist has the papers with the highest text cosine, except those in `excluded`.
    """
    cosines = queries.get_paper_cosines().copy()
    cosines[excluded.nonzero()] = 0
    shortlist = select_top_k_per_row(cosines, SHORTLIST_SIZE)
    rows, papers = shortlist.row, shortlist.column
    # A paper that cites the query has the query's labels among those of its references.
    cites_query = index.citations[papers].multiply(queries.query_rows[rows]).sum(axis=1) > 0
    references = _compute_row_cosines(queries.cited_terms[rows], index.cited_terms[papers])
    values = np.full((4, len(cosines), SHORTLIST_SIZE), np.nan, dtype=np.float32)
    values[:, rows, shortlist.rank - 1] = (
        shortlist.value,
        _compute_row_cosines(queries.titles.for_papers[rows], index.titles[papers]),
        np.where(cites_query, np.nan, references),
        _compute_year_similarity(queries.years[rows], index.years[papers]),
    )
    values[0], values[1:] = np.nan_to_num(np.log1p(values[0])), _centre_log_features(values[1:])
    return PaperFeatures(shortlist, values, (len(cosines), len(index.years)))


def compute_neighbour_weights(features: PaperFeatures, exponents: Exponents) -> csr_array:
    """Return queries by papers: each query's NEIGHBOUR_COUNT largest feature products."""
    shortlist = features.shortlist
    products = _compute_power_product(features.values, exponents.paper_exponents) * (
        features.values[0] > 0
    )
    top_entries = select_top_k_per_row(products, NEIGHBOUR_COUNT)
    papers = shortlist.column[np.searchsorted(shortlist.row, top_entries.row) + top_entries.column]
    coordinates = top_entries.row.astype(np.int32), papers.astype(np.int32)
    return csr_array((top_entries.value, coordinates), shape=features.shape)


def compute_term_features(index: Index, queries: Queries) -> Floats:
    """Compute the text, name, reference and year features; shape (4, n_queries, n_terms)."""
    values = np.zeros((4, len(queries.papers), len(index.is_root)), dtype=np.float32)
    np.log1p(queries.get_description_cosines(), out=values[0])
    np.log1p(queries.get_name_cosines(), out=values[1])
    queries.cited_terms.log1p().toarray(out=values[2])
    dated_terms = np.flatnonzero(index.term_year_sums[0])
    query_labels = (queries.query_rows @ index.labels)[:, dated_terms].toarray()
    query_year_sums = (queries.query_rows @ index.paper_year_sums.T).T[..., None]
    counts, year_totals = (
        index.term_year_sums[:, None, dated_terms] - query_labels * query_year_sums
    )
    mean_years = np.divide(year_totals, counts, where=counts > 0, out=np.full(counts.shape, np.nan))
    values[3][:, dated_terms] = _centre_log_features(
        _compute_year_similarity(queries.years[:, None], mean_years)
    )
    return values


def compute_term_weights(features: Floats, exponents: Exponents) -> Floats:
    return _compute_power_product(features, exponents.term_exponents)


def _compute_power_product(logarithms: Floats, exponents: tuple[float, ...]) -> Floats:
    total: Floats = np.einsum("f,fqt->qt", np.array(exponents, dtype=np.float32), logarithms)
    return np.exp(total, out=total)


def _compute_row_cosines(left: csr_array, right: csr_array) -> Floats:
    both_present = np.diff(left.indptr).astype(bool) & np.diff(right.indptr).astype(bool)
    return np.where(both_present, left.multiply(right).sum(axis=1), np.nan)


def _compute_year_similarity(years: Floats, other_years: Floats) -> Floats:
    return np.maximum(0, 1 - np.abs(years - other_years) / YEAR_SPAN)


def _centre_log_features(values: Floats) -> Floats:
    """Return log(1 + f) - log(1 + mean f) along the last axis, and 0 where f is NaN."""
    is_present = ~np.isnan(values)
    total = values.sum(axis=-1, where=is_present, keepdims=True)
    mean = total / np.maximum(is_present.sum(axis=-1, keepdims=True, dtype=np.float32), 1)
    return np.where(is_present, np.log1p(values) - np.log1p(mean), 0)
