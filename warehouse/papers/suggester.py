"""A fitted method with its confidence thresholds, which suggests and explains terms."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.jobs.method_registry import MethodSpec
from gowh.warehouse.kernels.arrays import Floats, select_top_k_per_row
from gowh.warehouse.papers import confidence
from gowh.warehouse.papers.explanations import (
    find_matched_words,
    find_nearest_papers,
    iterate_sorted_columns,
)
from gowh.warehouse.papers.methods.index import Index, Queries
from gowh.warehouse.papers.methods.interface import Exponents, PaperMethod, Scores, iterate_batches
from gowh.warehouse.papers.methods.knowledge_base import KnowledgeBase, Paper
from gowh.warehouse.papers.scoring import compute_scores, fit_method
from gowh.warehouse.papers.species.model import LoadedSpecies, SpeciesModel
from gowh.warehouse.papers.species.term_filter import TermFilter


class Suggestion(NamedTuple):
    paper_id: str
    rank: int
    term_id: str
    name: str
    aspect: str
    score: float
    confidence: str | None
    matched_words: str | None
    nearest_papers: str | None
    species: str


class ScoredPapers(NamedTuple):
    """A batch, with a row for each paper in each array."""

    queries: Queries
    terms: Floats
    neighbours: csr_array
    # The probability of each loaded species.
    species: Floats
    # The highest score before the species' filter.
    top_scores: Floats


class Suggester:
    def __init__(
        self,
        spec: MethodSpec[PaperMethod],
        knowledge_base: KnowledgeBase,
        species: LoadedSpecies,
        exponents: Exponents,
        calibration_texts: Sequence[Paper],
    ) -> None:
        """Fit the method, and calibrate the thresholds on the off-topic `calibration_texts`."""
        terms, self.index = knowledge_base.terms, Index(knowledge_base)
        self.name = spec.name
        self.method = fit_method(spec.create_method(), knowledge_base, self.index, exponents)
        self.term_ids, self.term_names, self.aspects = terms.ids, terms.names, terms.aspects
        self.is_do_not_annotate, self.paper_ids = terms.is_do_not_annotate, list(self.index.rows)
        self.species_model = SpeciesModel(species, knowledge_base.papers)
        self.term_filter = TermFilter(species, terms, self.species_model)
        self.reads_text = self.method.reads_text
        self.thresholds = (
            confidence.calibrate_thresholds(self._compute_calibration_scores, calibration_texts)
            if self.reads_text
            else {}
        )

    def score_papers(self, papers: Sequence[Paper]) -> ScoredPapers:
        """Score one batch. A term that does not apply to a paper's species gets 0."""
        queries = self.index.vectorise_papers(papers)
        terms, neighbours = self._compute_scores(self.method, queries)
        species = self.species_model.predict_probabilities(queries)
        top_scores = terms.max(axis=1)
        terms *= self.term_filter.find_applicable_terms(papers, species)
        if neighbours is None:
            neighbours = csr_array((len(papers), len(self.paper_ids)))
        return ScoredPapers(queries, terms, neighbours, species, top_scores)

    def suggest_terms(
        self, scored: ScoredPapers, top: int, aspects: Sequence[str]
    ) -> Iterator[Suggestion]:
        papers, confidences = scored.queries.papers, self._classify_confidences(scored)
        species_names = self.species_model.select_likeliest_names(scored.species)
        top_terms = select_top_k_per_row(scored.terms * np.isin(self.aspects, aspects), top)
        nearest_papers = find_nearest_papers(self.index, scored.neighbours, top_terms)
        matched_words = find_matched_words(self.index, scored.queries, top_terms, nearest_papers)
        for row, term, score, rank, words, paper_rows in zip(
            *top_terms, matched_words, iterate_sorted_columns(nearest_papers), strict=True
        ):
            yield Suggestion(
                paper_id=papers[row].paper_id,
                rank=int(rank),
                term_id=self.term_ids[term],
                name=self.term_names[term],
                aspect=str(self.aspects[term]),
                score=float(f"{score:.5g}"),  # Sums in float32 have 5 significant digits.
                confidence=confidences[row],
                matched_words=", ".join(words) if words and self.reads_text else None,
                nearest_papers=", ".join(self.paper_ids[index] for index in paper_rows) or None,
                species=species_names[row],
            )

    def _classify_confidences(self, scored: ScoredPapers) -> list[str | None]:
        queries, top_scores = scored.queries, scored.top_scores
        if not self.reads_text:
            return [None] * len(queries.papers)
        # Confidence depends on the text only: a recent year would raise any paper's top score.
        is_text_only = not any(paper.year or paper.cited_ids for paper in queries.papers)
        if not (is_text_only and self.method.confidence_method is self.method):
            top_scores = self._compute_confidence_scores(queries.restrict_to_text())
        return [
            confidence.classify_confidence(self.thresholds, paper, top_score)
            for paper, top_score in zip(queries.papers, top_scores, strict=True)
        ]

    def _compute_scores(self, method: PaperMethod, queries: Queries) -> Scores:
        scores = compute_scores(method, queries)
        scores.terms[:, self.is_do_not_annotate] = 0
        return scores

    def _compute_confidence_scores(self, queries: Queries) -> Floats:
        """Return the top score of each query under `confidence_method`."""
        scores = self._compute_scores(self.method.confidence_method, queries)
        return np.asarray(scores.terms.max(axis=1))

    def _compute_calibration_scores(self, papers: list[Paper]) -> Floats:
        batches = map(self.index.vectorise_papers, iterate_batches(papers))
        return np.concatenate([self._compute_confidence_scores(queries) for queries in batches])
