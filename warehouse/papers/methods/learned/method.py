"""Trains the ranker on leave-one-out features of the knowledge base's papers, and applies it."""

from collections.abc import Sequence
from itertools import chain
from typing import Self

import numpy as np

from gowh.warehouse.kernels.arrays import Floats, Indices, select_top_k_per_row
from gowh.warehouse.kernels.threads import collect_in_threads
from gowh.warehouse.papers.methods.gota import GotaPrior
from gowh.warehouse.papers.methods.index import Index, Queries
from gowh.warehouse.papers.methods.interface import Exponents, PaperMethod, Scores, iterate_batches
from gowh.warehouse.papers.methods.knowledge_base import KnowledgeBase, Paper
from gowh.warehouse.papers.methods.learned.features import CandidateBatch, FeatureExtractor
from gowh.warehouse.papers.methods.learned.network import Ranker, TrainingExample

CANDIDATE_COUNT = 200
MIN_PAPER_COUNT, MAX_TRAINING_PAPERS = 500, 6000
# A paper's label weights sum to label_count ** this value, as the metrics are means over papers.
LABEL_COUNT_EXPONENT = 0.3
VOTE_PSEUDOCOUNT = 0.25


class CandidateGenerator(GotaPrior):
    """The first stage: its CANDIDATE_COUNT top terms are the candidates."""

    def smooth_votes(self, votes: Floats, queries: Queries) -> Floats:
        """Add a pseudocount, so that a term with no votes can be a candidate by text similarity."""
        votes = super().smooth_votes(votes, queries)
        votes += VOTE_PSEUDOCOUNT * np.sign(votes.max(axis=1, keepdims=True))
        return votes


class Learned(PaperMethod):
    requires_papers = False

    def fit(self, knowledge_base: KnowledgeBase, index: Index, exponents: Exponents) -> Self:
        super().fit(knowledge_base, index, exponents)
        self.prior = GotaPrior().fit(knowledge_base, index, exponents)
        self.candidate_generator = CandidateGenerator().fit(knowledge_base, index, exponents)
        self.ranker: Ranker | None = None
        if len(knowledge_base.papers) >= MIN_PAPER_COUNT:
            self.feature_extractor = FeatureExtractor(knowledge_base, index)
            self.ranker = self._train_ranker(knowledge_base)
        return self

    @property
    def confidence_method(self) -> PaperMethod:
        """`gota-prior`, because the ranker's scores sum to 1 even for an off-topic text."""
        return self.prior

    def score(self, queries: Queries) -> Scores:
        if self.ranker is None:
            return self.prior.score(queries)
        scores = self.candidate_generator.score(queries)
        rows, batch = self._select_candidates(queries, scores)
        if batch:
            features = self.feature_extractor.extract_features(batch)
            probabilities = self.ranker.predict_probabilities(features, batch.terms).clip(1e-20)
            # Rank the other terms last in their first-stage order, for a large --top or --aspect.
            factors = probabilities.min(axis=1) / batch.scores[:, -1] / 2
            for row, factor in zip(rows, factors, strict=True):
                scores.terms[row] *= np.float32(factor)
            scores.terms[rows[:, None], batch.terms] = probabilities
        return scores

    def _select_candidates(
        self, queries: Queries, scores: Scores
    ) -> tuple[Indices, CandidateBatch | None]:
        """Return the rows of the queries that have neighbours, and their candidates."""
        assert scores.neighbours is not None
        rows = np.flatnonzero(np.diff(scores.neighbours.indptr))
        if not len(rows):
            return rows, None
        if len(rows) < len(queries.papers):
            queries = self.index.vectorise_papers([queries.papers[row] for row in rows.tolist()])
        top_entries = select_top_k_per_row(scores.terms[rows], CANDIDATE_COUNT)
        terms = top_entries.column.reshape(len(rows), -1)
        values = top_entries.value.reshape(len(rows), -1)
        return rows, CandidateBatch(queries, scores.neighbours[rows], terms, values)

    def _train_ranker(self, knowledge_base: KnowledgeBase) -> Ranker | None:
        rows = np.random.default_rng(0).permutation(len(knowledge_base.papers))
        papers = [
            _apply_field_dropout(knowledge_base.papers[row], sample_index)
            for sample_index, row in enumerate(rows[:MAX_TRAINING_PAPERS])
        ]
        examples = list(chain(*collect_in_threads(self._build_examples, iterate_batches(papers))))
        if len(examples) < MIN_PAPER_COUNT / 2:
            return None
        return Ranker(examples, len(knowledge_base.terms.ids))

    def _build_examples(self, papers: Sequence[Paper]) -> list[TrainingExample]:
        """Build one example for each paper that has a label among its candidates."""
        queries = self.index.vectorise_papers(papers)
        _, batch = self._select_candidates(queries, self.candidate_generator.score(queries))
        if not batch:
            return []
        labels = batch.queries.query_labels
        label_weights = labels.sum(axis=1)[:, None] ** (LABEL_COUNT_EXPONENT - 1)
        targets = batch.gather_values(labels) * label_weights
        features = self.feature_extractor.extract_features(batch)
        examples = map(TrainingExample, features, batch.terms, targets, strict=True)
        return [example for example in examples if example.targets.any()]


def _apply_field_dropout(paper: Paper, sample_index: int) -> Paper:
    """Drop fields from 30% of the papers, so that one ranker supports every --level and --text."""
    match sample_index % 10:
        case 0:
            return Paper(paper.paper_id, paper.title_or_prefix)
        case 1:
            return Paper(paper.paper_id, abstract=paper.text)
        case 2:
            return paper.restrict_to_level("T+A")
    return paper
