"""Lexical features: token overlap with a term's text, and token-label co-occurrence."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.kernels.text_vectors import compute_idf
from gowh.warehouse.papers.methods.learned.blocks import (
    RaggedIndices,
    compute_max_product,
    extract_blocks,
    extract_stacked_blocks,
)

# Added to each token's paper count, which shrinks P(term | token) toward 0 for rare tokens.
PSEUDOCOUNT = 3


class LexicalFeatures:
    """Features for one token type: stems or stem bigrams."""

    def __init__(
        self, papers: csr_array, names: csr_array, descriptions: csr_array, labels: csr_array
    ) -> None:
        """Count token-label co-occurrences. Only the sparsity pattern of `papers` is used."""
        self.names, self.descriptions, self.labels = names, descriptions, labels
        self.has_token = papers.astype(bool)
        self.cooccurrences = csr_array(self.has_token.T @ labels)
        self.term_paper_counts = labels.sum(axis=0)
        self.token_paper_counts = self.has_token.sum(axis=0, dtype=np.float32)
        self.idf = compute_idf(papers, column_count=papers.shape[1]).astype(np.float32)

    def compute_features(
        self, texts: csr_array, query_rows: csr_array, terms: Indices
    ) -> list[Floats]:
        """Return the features of each text and its row of `terms`.

        `query_rows` is 1 at the text's row in `papers`, if any; that row is subtracted.
        """
        candidates, tokens = RaggedIndices.from_rows(terms), RaggedIndices.from_entries(texts)
        token_weights, ones = texts.data, np.ones_like(texts.data)
        names = extract_blocks(self.names, candidates, tokens)
        name_cosines, name_coverage = names @ token_weights, names.power(2) @ ones

        query_tokens = tokens.gather_values(query_rows @ self.has_token)
        query_labels = candidates.gather_values(query_rows @ self.labels).reshape(terms.shape)
        term_counts = self.term_paper_counts[terms] - query_labels
        token_counts = self.token_paper_counts[tokens.item] - query_tokens
        cooccurrences = extract_stacked_blocks(self.cooccurrences, tokens, terms)
        cooccurrences -= query_labels[tokens.paper] * query_tokens[:, None]
        probabilities = cooccurrences / (token_counts + PSEUDOCOUNT)[:, None]
        association = probabilities * cooccurrences
        association *= token_weights[:, None]
        candidate_indices, token_indices = RaggedIndices.from_entries(names)
        names.data = probabilities[token_indices, candidate_indices % terms.shape[1]]
        spans = [slice(*bounds) for bounds in pairwise(texts.indptr)]

        def sum_by_paper(weights: Floats, values: Floats) -> Floats:
            return np.array([weights[span] @ values[span] for span in spans])

        def find_max_by_paper(values: Floats) -> Floats:
            return np.array([values[span].max(axis=0, initial=0) for span in spans])

        return [
            name_cosines,
            name_coverage,
            name_coverage**2 * name_cosines,
            extract_blocks(self.descriptions, candidates, tokens) @ token_weights,
            sum_by_paper(token_weights * self.idf[tokens.item], cooccurrences)
            / np.maximum(term_counts, 1),
            sum_by_paper(token_weights, probabilities),
            find_max_by_paper(probabilities),
            compute_max_product(names, ones),
            sum_by_paper(ones, association) / (term_counts + 1),
            find_max_by_paper(association) / (term_counts + 1),
        ]
