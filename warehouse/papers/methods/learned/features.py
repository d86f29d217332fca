"""The ranker's features for each (paper, candidate term) pair.

All counts are leave-one-out, so a paper of the knowledge base has the features of an unseen one.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.kernels.text_vectors import compute_tf_idf
from gowh.warehouse.papers.methods.index import Index, Queries
from gowh.warehouse.papers.methods.knowledge_base import KnowledgeBase
from gowh.warehouse.papers.methods.learned.bigrams import BigramVectoriser
from gowh.warehouse.papers.methods.learned.blocks import (
    RaggedIndices,
    compute_max_product,
    extract_blocks,
)
from gowh.warehouse.papers.methods.learned.centroids import Centroids
from gowh.warehouse.papers.methods.learned.lexical_features import LexicalFeatures
from gowh.warehouse.papers.methods.learned.lsa import LsaModel

# The token-by-term matrices use a sample of at most this many papers, which bounds their size.
MAX_SAMPLED_PAPERS = 20_000
REFERENCE_YEAR = 2010
EPSILON = 1e-6


class CandidateBatch(NamedTuple):
    """Queries with their neighbours. `terms` and `scores` have a row per query, in rank order."""

    queries: Queries
    neighbours: csr_array
    terms: Indices
    scores: Floats

    @property
    def candidates(self) -> RaggedIndices:
        return RaggedIndices.from_rows(self.terms)

    def gather_values(self, matrix: csr_array) -> Floats:
        """Return the candidates' values in a papers-by-terms `matrix`, in the shape of `terms`."""
        return self.candidates.gather_values(matrix).reshape(self.terms.shape)


class FeatureExtractor:
    """Each feature is an array of shape (n_papers, n_candidates), or that array flattened."""

    def __init__(self, knowledge_base: KnowledgeBase, index: Index) -> None:
        terms, self.index = knowledge_base.terms, index
        self.ic = terms.graph.ic
        self.in_aspect = np.eye(3, dtype=bool)[:, np.unique(terms.aspects, return_inverse=True)[1]]
        self.ancestors = terms.graph.ancestors.astype(bool)

        self.sampled_rows = np.sort(
            np.random.default_rng(0).permutation(len(index.rows))[:MAX_SAMPLED_PAPERS]
        )
        counts, labels = index.counts[self.sampled_rows], index.labels[self.sampled_rows]
        texts = (knowledge_base.papers[row].text for row in self.sampled_rows)
        self.bigram_vectoriser = BigramVectoriser()
        self.bigram_features = LexicalFeatures(
            *self.bigram_vectoriser.fit(texts, terms.names, terms.descriptions), labels
        )
        self.stem_features = LexicalFeatures(counts, index.names, index.descriptions, labels)
        vectors = compute_tf_idf(counts, index.paper_idf)
        self.centroids = Centroids(vectors, labels)
        self.lsa = LsaModel(vectors, index.names, index.descriptions)
        # The stems in the names of each paper's labels. Rare terms share statistics through them.
        self.label_stems = csr_array(index.labels @ index.names).sign()
        text_stems = index.counts.sign()
        indicators = self.label_stems, text_stems, text_stems * self.label_stems
        self.stem_paper_counts = np.stack([matrix.sum(axis=0) for matrix in indicators])

    def extract_features(self, batch: CandidateBatch) -> Floats:
        """Return an array of shape (n_papers, n_candidates, n_features)."""

        def stack_features(features: list[Floats]) -> Floats:
            arrays = [feature.reshape(batch.terms.shape) for feature in features]
            return np.stack(arrays, dtype=np.float32)

        ones, shape = np.ones(batch.terms.size, np.float32), (len(batch.terms), len(self.ic))
        is_candidate = csr_array((ones, batch.candidates), shape=shape)
        stems = RaggedIndices.from_entries(is_candidate @ self.index.names)
        names = extract_blocks(self.index.names, batch.candidates, stems)
        scores = stack_features(
            [batch.scores, *self._compute_vote_features(batch), *self._compute_text_features(batch)]
        )
        relative_scores = scores / np.maximum(scores.max(axis=2, keepdims=True), EPSILON)
        other_features = stack_features(
            [
                *self._compute_name_stem_features(batch, stems, names),
                *self.lsa.compute_features(batch.queries.texts.for_papers, batch.terms),
                *self._compute_related_candidate_features(batch, stems, names),
                *self._compute_metadata_features(batch),
            ]
        )
        return np.concatenate([scores, relative_scores, other_features]).transpose(1, 2, 0).copy()

    def _compute_vote_features(self, batch: CandidateBatch) -> list[Floats]:
        neighbours, weights = RaggedIndices.from_entries(batch.neighbours), batch.neighbours.data
        sorted_indices = np.lexsort((-weights, neighbours.paper)).argsort()
        ranks = sorted_indices - batch.neighbours.indptr[neighbours.paper]
        fractions = weights / batch.neighbours.sum(axis=1)[neighbours.paper]
        log_weights = np.log(np.maximum(weights, 1))
        has_label = extract_blocks(self.index.labels, neighbours, batch.candidates).T
        return [
            has_label @ fractions,
            has_label @ (fractions / np.diff(self.index.labels.indptr)[neighbours.item]),
            has_label @ (log_weights * (ranks < 5)),
            has_label @ (log_weights * (ranks < 20)),
            compute_max_product(has_label, log_weights),
        ]

    def _compute_text_features(self, batch: CandidateBatch) -> list[Floats]:
        queries = batch.queries
        query_rows = csr_array(queries.query_rows[:, self.sampled_rows])
        bigrams = self.bigram_vectoriser.vectorise_texts(paper.text for paper in queries.papers)
        return [
            *self.stem_features.compute_features(queries.texts.for_terms, query_rows, batch.terms),
            *self.centroids.compute_features(queries.texts.for_papers, query_rows, batch.terms),
            *self.bigram_features.compute_features(bigrams, query_rows, batch.terms),
        ]

    def _compute_name_stem_features(
        self, batch: CandidateBatch, stems: RaggedIndices, names: csr_array
    ) -> list[Floats]:
        """Aggregate P(stem is in a label name | text or neighbours) over each candidate's name."""
        has_stem, query_rows = names.sign(), batch.queries.query_rows
        in_text = stems.gather_values(batch.queries.texts.for_papers) > 0
        in_indexed_labels = stems.gather_values(query_rows @ self.label_stems) > 0
        in_indexed_text = stems.gather_values(query_rows @ self.index.counts) > 0
        query_counts = [in_indexed_labels, in_indexed_text, in_indexed_labels & in_indexed_text]
        label_count, text_count, joint_count = self.stem_paper_counts[:, stems.item] - query_counts
        paper_count, name_lengths = len(self.index.rows) + 2, np.maximum(has_stem.sum(axis=1), 1)

        # The pseudocounts keep the probabilities of rare stems away from 0 and 1.
        likelihood = (joint_count + 0.7) / (label_count + 1)
        marginal = (text_count + 1) / paper_count
        log_ratios = np.log(
            np.where(in_text, likelihood / marginal, (1 - likelihood) / (1 - marginal))
        )
        log_posteriors = np.log(
            np.where(
                in_text,
                (joint_count + 0.2) / (text_count + 2),
                (label_count - joint_count + 0.2) / (paper_count - text_count),
            )
        )
        votes = stems.gather_values(batch.neighbours @ self.label_stems)
        log_votes = np.log(votes / batch.neighbours.sum(axis=1)[stems.paper] + 0.003)
        return [
            name_lengths,
            has_stem @ (1.0 - in_text),
            has_stem @ (log_ratios * in_text),
            has_stem @ (log_ratios * ~in_text),
            has_stem @ (log_votes - np.log(label_count / paper_count + 0.003)),
            *(has_stem @ values / name_lengths for values in (log_posteriors, log_votes)),
            *(compute_max_product(has_stem, -values) for values in (log_posteriors, log_votes)),
        ]

    def _compute_related_candidate_features(
        self, batch: CandidateBatch, stems: RaggedIndices, names: csr_array
    ) -> list[Floats]:
        """Aggregate candidate scores over ancestors, descendants, similar names and the aspect."""
        fractions = (batch.scores / batch.scores.sum(axis=1, keepdims=True)).ravel()
        stem_weights = stems.gather_values(batch.queries.texts.for_papers)
        name_matches = (names @ stem_weights) * (names.power(2) @ np.sign(stem_weights)) ** 2
        ancestors = _zero_diagonal(
            extract_blocks(self.ancestors, batch.candidates, batch.candidates)
        )
        name_similarity = _zero_diagonal(csr_array(names @ names.T))
        match_margins = name_matches - compute_max_product(name_similarity, name_matches)
        name_similarity.data **= 2
        relations = ancestors, ancestors.T, name_similarity
        in_aspect = self.in_aspect[:, batch.terms]

        def reduce_by_aspect(ufunc: np.ufunc, values: Floats) -> Floats:
            totals = ufunc.reduce(in_aspect * values.reshape(batch.terms.shape), 2, keepdims=True)
            return np.asarray((in_aspect * totals).sum(axis=0)).ravel()

        return [
            fractions,
            fractions / reduce_by_aspect(np.maximum, fractions),
            match_margins,
            *(relation @ fractions for relation in relations),
            reduce_by_aspect(np.add, fractions),
            *(compute_max_product(relation, name_matches) for relation in relations),
            reduce_by_aspect(np.maximum, name_matches),
        ]

    def _compute_metadata_features(self, batch: CandidateBatch) -> list[Floats]:
        """Return term and paper attributes, on which the ranker conditions the other features."""
        index, queries, terms = self.index, batch.queries, batch.terms
        query_labels = batch.gather_values(queries.query_labels)
        query_year_sums = (queries.query_rows @ index.paper_year_sums.T).T[..., None]
        year_counts, year_totals = index.term_year_sums[:, terms] - query_year_sums * query_labels
        label_counts = batch.neighbours @ np.diff(index.labels.indptr)
        paper_features = (
            np.nan_to_num(queries.years - REFERENCE_YEAR),
            ~np.isnan(queries.years),
            queries.has_title,
            np.diff(queries.texts.for_papers.indptr),
            label_counts / batch.neighbours.sum(axis=1),
        )
        return [
            np.indices(terms.shape, dtype=np.float32)[1],
            np.log1p(index.label_counts[terms] - query_labels),
            batch.gather_values(queries.cited_terms),
            np.nan_to_num((year_totals - year_counts * queries.years[:, None]) / (year_counts + 1)),
            self.ic[terms],
            np.diff(self.ancestors.indptr)[terms],
            *self.in_aspect[:, terms],
            *(np.repeat(feature, terms.shape[1]) for feature in paper_features),
        ]


def _zero_diagonal(matrix: csr_array) -> csr_array:
    rows, columns = RaggedIndices.from_entries(matrix)
    matrix.data *= rows != columns
    return matrix
