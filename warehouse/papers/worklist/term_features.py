"""The candidate terms of the genes that a batch of papers names, and their features."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import Floats, Indices, select_sparse_top_k_per_row
from gowh.warehouse.kernels.text_vectors import normalise_l2_rows
from gowh.warehouse.papers.methods.index import Index
from gowh.warehouse.papers.methods.knowledge_base import Terms
from gowh.warehouse.papers.worklist.gene_features import Features, GeneBatch
from gowh.warehouse.papers.worklist.gene_knowledge import EvidenceGroup, GeneKnowledge
from gowh.warehouse.settings import PROTEIN_BINDING

# A gene's candidates are this many terms of the paper, and the paper's other scored terms that the
# gene has without an experiment.
PAPER_CANDIDATE_COUNT = 25
EPSILON = 1e-9


class Candidates(NamedTuple):
    """Parallel arrays with an entry for each named gene and term, sorted by `named_gene`."""

    # An index of GeneBatch.genes.
    named_gene: Indices
    # An index of GeneBatch.papers.
    paper: Indices
    term: Indices

    def select_entries(self, selection: np.ndarray) -> Candidates:
        return Candidates(*(values[selection] for values in self))

    def find_sentences(self, batch: GeneBatch) -> list[str]:
        return batch.sentences.find_best_sentences(batch.genes, self.named_gene, self.term)


def list_candidates(batch: GeneBatch, named_genes: Indices) -> Candidates:
    papers = batch.paper_indices[named_genes]
    top_scores = select_sparse_top_k_per_row(batch.term_scores, PAPER_CANDIDATE_COUNT)
    unconfirmed = batch.known_terms.direct_non_experimental[named_genes] * batch.term_scores[papers]
    rows, terms = (top_scores[papers] + unconfirmed).sorted_indices().nonzero()
    return Candidates(named_genes[rows], papers[rows], terms)


class TermFeatureExtractor:
    def __init__(self, knowledge: GeneKnowledge, index: Index, terms: Terms) -> None:
        self.knowledge, self.index = knowledge, index
        self.aspects = np.unique(terms.aspects, return_inverse=True)[1]
        self.is_in_aspect = np.eye(3, dtype=np.float32)[self.aspects]
        self.is_binding = np.array(terms.ids) == PROTEIN_BINDING
        self.gene_names = index.vectorise_texts(list(knowledge.full_names)).for_terms

    def extract_features(
        self, batch: GeneBatch, candidates: Candidates, gene_features: Features
    ) -> Features:
        return {
            **self._compute_score_features(batch, candidates),
            **self._compute_knowledge_features(batch, candidates, gene_features["count_fraction"]),
            **self._compute_text_features(batch, candidates),
            **{name: values[candidates.named_gene] for name, values in gene_features.items()},
        }

    def _compute_score_features(self, batch: GeneBatch, candidates: Candidates) -> Features:
        _, paper, term = candidates
        scores, graph = batch.term_scores, self.knowledge.graph
        score, entries, ranks = scores[paper, term], scores.tocoo(), scores.copy()
        ranks.data[np.lexsort((-scores.data, entries.row))] = (
            np.arange(scores.nnz) - scores.indptr[entries.row] + 1
        )
        aspect_totals = scores @ self.is_in_aspect
        is_own_label = np.zeros(len(term))
        if (is_indexed := batch.paper_rows[paper] >= 0).any():
            is_own_label = self.index.labels[batch.paper_rows[paper], term] * is_indexed
        return {
            "score": score,
            "rank": ranks[paper, term],
            "relative_score": score / scores.max(axis=1).toarray()[paper],
            "aspect_fraction": score / aspect_totals[paper, self.aspects[term]],
            "descendant_score": (scores @ graph.ancestors)[paper, term] - score,
            "ancestor_score": self._reduce_over_ancestors(np.add, scores, paper, term) - score,
            "aspect": self.aspects[term],
            "ic": graph.ic[term],
            # It is rounded so that a tree cannot tell whether the paper's own label was subtracted.
            "label_count": np.floor(np.log2(self.index.label_counts[term] - is_own_label + 1)),
        }

    def _compute_knowledge_features(
        self, batch: GeneBatch, candidates: Candidates, gene_weights: Floats
    ) -> Features:
        gene, paper, term = candidates
        known, ic = batch.known_terms, self.knowledge.graph.ic
        features = {group.name.lower(): known.direct[group][gene, term] for group in EvidenceGroup}
        weights_by_paper = csr_array(
            (gene_weights, (batch.paper_indices, np.arange(len(gene_weights)))),
            shape=(len(batch.papers), len(gene_weights)),
        )
        for name, matrix in ("known", known.implied), ("experiment", known.implied_by_experiment):
            is_implied, ic_matrix = matrix[gene, term], matrix.copy()
            ic_matrix.data = ic[ic_matrix.indices]
            features |= {
                f"implied_{name}": is_implied,
                f"closest_{name}": self._reduce_over_ancestors(np.maximum, ic_matrix, gene, term)
                / np.maximum(ic[term], EPSILON),
                f"other_genes_{name}": (weights_by_paper @ matrix)[paper, term]
                - gene_weights[gene] * is_implied,
            }
        scores, is_binding = batch.term_scores[paper, term], self.is_binding[term]
        is_new = ~is_binding & (features["implied_experiment"] == 0)
        aspect_counts = known.direct[EvidenceGroup.EXPERIMENT].sign() @ self.is_in_aspect
        return features | {
            "new_score": np.bincount(gene, scores * is_new)[gene],
            "binding_score": np.bincount(gene, scores * is_binding)[gene],
            "known_aspect_count": aspect_counts[gene, self.aspects[term]],
        }

    def _compute_text_features(self, batch: GeneBatch, candidates: Candidates) -> Features:
        gene, _, term = candidates
        gene_names = self.gene_names[np.array([each.gene for each in batch.genes])[gene]]
        known, names = batch.known_terms, self.index.names[term]

        def compare_names(gene_terms: csr_array) -> Floats:
            """Return the cosine of each candidate's name with the names of its gene's terms."""
            profiles = normalise_l2_rows(gene_terms.sign() @ self.index.names).sorted_indices()
            entries = names.tocoo()
            products = entries.data * profiles[gene[entries.row], entries.col]
            return np.bincount(entries.row, products, len(term)).astype(np.float32)

        return {
            "gene_name_cosine": (gene_names * names).sum(axis=1),
            "gene_name_description_cosine": (gene_names * self.index.descriptions[term]).sum(
                axis=1
            ),
            "unconfirmed_name_cosine": compare_names(known.direct_non_experimental),
            "experiment_name_cosine": compare_names(known.direct[EvidenceGroup.EXPERIMENT]),
            **batch.sentences.summarise_matches(batch.genes, gene, term),
        }

    def _reduce_over_ancestors(
        self, ufunc: np.ufunc, matrix: csr_array, rows: Indices, terms: Indices
    ) -> Floats:
        """Reduce `matrix[rows[i]]` over `terms[i]` and its ancestors, for each `i`."""
        ancestors = self.knowledge.graph.ancestors[terms]
        values = matrix[np.repeat(rows, np.diff(ancestors.indptr)), ancestors.indices]
        return np.asarray(ufunc.reduceat(values, ancestors.indptr[:-1]))
