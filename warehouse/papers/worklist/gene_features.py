"""The features of the genes that a batch of papers names.

A paper of the knowledge base has the features of an unseen paper, as its own rows are hidden.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.papers.methods.index import Index
from gowh.warehouse.papers.methods.knowledge_base import Paper
from gowh.warehouse.papers.worklist.gene_knowledge import GeneKnowledge, KnownTerms
from gowh.warehouse.papers.worklist.named_genes import NamedGene
from gowh.warehouse.papers.worklist.sentences import Sentences

type Features = dict[str, Floats]


class GeneBatch(NamedTuple):
    """The fields before `genes` have an entry for each paper, the others for each named gene."""

    papers: Sequence[Paper]
    # The row in the knowledge base, or NO_PAPER.
    paper_rows: Indices
    sentences: Sentences
    cue_counts: Features
    # The scores of the paper's best terms. A row sums to 1.
    term_scores: csr_array
    genes: list[NamedGene]
    paper_indices: Indices
    known_terms: KnownTerms


class GeneFeatureExtractor:
    def __init__(self, knowledge: GeneKnowledge, index: Index) -> None:
        self.knowledge, self.index = knowledge, index
        self.description_counts, self.paper_counts = (
            np.bincount(matrix.indices, minlength=len(index.stems))
            for matrix in (index.descriptions, index.counts)
        )

    def extract_features(self, batch: GeneBatch) -> Features:
        features = {
            name: np.array([gene.features[name] for gene in batch.genes], np.float32)
            for name in batch.genes[0].features
        }
        features |= {name: counts[batch.paper_indices] for name, counts in batch.cue_counts.items()}
        return features | self._compute_name_frequencies(batch) | self._compute_relevance(batch)

    def _compute_name_frequencies(self, batch: GeneBatch) -> Features:
        """Count the terms and the other papers that have the rarest stem of each name.

        A frequent name is often no gene, as in ATP, or a gene that is not the subject, as in p53.
        """
        stems = self.index.vectorise_texts([gene.mentioned_as for gene in batch.genes]).for_terms
        is_indexed = batch.paper_rows[batch.paper_indices] >= 0

        def find_minimum(counts: Indices) -> Floats:
            values = np.full(len(batch.genes), np.inf)
            np.minimum.at(values, stems.tocoo().row, counts[stems.indices])
            return np.where(np.isinf(values), 0, values)

        return {
            "name_description_count": find_minimum(self.description_counts),
            "name_paper_count": np.maximum(find_minimum(self.paper_counts) - is_indexed, 0),
        }

    def _compute_relevance(self, batch: GeneBatch) -> Features:
        """Compare the paper's terms with those that the gene has."""
        known, graph = batch.known_terms, self.knowledge.graph
        topics = (batch.term_scores @ graph.ancestors)[batch.paper_indices]
        shared_topics = (topics * known.implied) @ graph.ic
        return {
            "experiment_row_count": known.direct[0].sum(axis=1),
            "other_row_count": known.direct_non_experimental.sum(axis=1),
            "known_score": (batch.term_scores[batch.paper_indices] * known.implied) @ graph.ic,
            "topic_overlap": shared_topics / np.maximum(topics @ graph.ic, 1e-6),
            "topic_density": shared_topics / (known.implied @ graph.ic + 1),
        }
