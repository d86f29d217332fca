"""An inverted index for dot products of a small batch of queries with a large corpus."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import Floats

# Above this document frequency, a dense product is faster than traversing the posting list.
MIN_DENSE_FREQUENCY = 1 / 12
MAX_DENSE_WORDS = 128


class Postings:
    """A texts-by-words matrix: a dense block for frequent words, posting lists for the others.

    Examples
    --------
    >>> texts = Postings(csr_array([[1.0, 0.0], [0.5, 0.5]]))
    >>> texts.dot(csr_array([[2.0, 4.0]])).tolist()
    [[2.0, 3.0]]
    """

    def __init__(self, texts: csr_array) -> None:
        postings = texts.T.tocsr().astype(np.float32, copy=False)
        text_counts = np.diff(postings.indptr)
        top_words = np.argsort(-text_counts, kind="stable")[:MAX_DENSE_WORDS]
        self.dense_words = top_words[text_counts[top_words] > MIN_DENSE_FREQUENCY * texts.shape[0]]
        self.dense_block = postings[self.dense_words].toarray()
        is_dense = np.isin(np.arange(len(text_counts)), self.dense_words)
        postings.data[np.repeat(is_dense, text_counts)] = 0
        postings.eliminate_zeros()
        self.posting_lists = postings

    def dot(self, queries: csr_array) -> Floats:
        """Return the dot product of each query with each text, shape (n_queries, n_texts)."""
        queries = queries.astype(np.float32)
        products: Floats = queries[:, self.dense_words].toarray() @ self.dense_block
        for row, (start, end) in zip(products, pairwise(queries.indptr), strict=True):
            if start < end:
                row += self.posting_lists[queries.indices[start:end]].T @ queries.data[start:end]
        return products
