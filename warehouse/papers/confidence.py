"""Assigns confidence levels by comparing a paper's top score with those of off-topic texts."""

from collections.abc import Callable, Sequence
from itertools import product, starmap
from typing import NamedTuple

import numpy as np

from gowh.warehouse.kernels.arrays import Floats
from gowh.warehouse.kernels.text_vectors import map_stems_to_words
from gowh.warehouse.kernels.threads import collect_in_threads
from gowh.warehouse.papers.methods.knowledge_base import Paper

LEVELS = ("low", "medium", "high")
# The fractions of the calibration texts that score below "medium" and below "high".
REJECTED_FRACTIONS = np.array([0.90, 0.95])
MIN_WORD_COUNT, MIN_MEDIUM_WORD_COUNT, MIN_LONG_WORD_COUNT = 4, 40, 160


class TextCategory(NamedTuple):
    """Scores of unrelated texts depend on these fields, so each category has its own thresholds."""

    length: str
    has_title: bool

    @classmethod
    def from_paper(cls, paper: Paper) -> TextCategory:
        word_count = len(paper.text.split())
        if word_count < MIN_MEDIUM_WORD_COUNT:
            return cls("short", bool(paper.title))
        return cls("medium" if word_count < MIN_LONG_WORD_COUNT else "long", bool(paper.title))

    def build_example(self, paper: Paper, next_paper: Paper) -> Paper:
        """Convert `paper` to this category. A long example has the abstracts of both papers."""
        title = paper.title_or_prefix
        joined_abstracts = f"{paper.abstract} {next_paper.abstract}".strip()
        abstract = {"short": "", "medium": paper.abstract, "long": joined_abstracts}[self.length]
        return Paper("", title, abstract) if self.has_title else Paper(abstract=abstract or title)


Thresholds = dict[TextCategory, Floats]


def calibrate_thresholds(
    compute_top_scores: Callable[[list[Paper]], Floats], texts: Sequence[Paper]
) -> Thresholds:
    # `texts` are a sample, so each fraction is raised by its one-sided 95% margin of error.
    margins = 1.645 * np.sqrt(REJECTED_FRACTIONS * (1 - REJECTED_FRACTIONS) / len(texts))
    quantiles, thresholds = np.minimum(REJECTED_FRACTIONS + margins, 1), Thresholds()
    categories = list(starmap(TextCategory, product(("short", "medium", "long"), (False, True))))
    examples = (
        list(map(category.build_example, texts, [*texts[1:], texts[0]], strict=True))
        for category in categories
    )
    top_scores = collect_in_threads(compute_top_scores, examples)
    for category, scores in zip(categories, top_scores, strict=True):
        thresholds[category] = np.quantile(scores, quantiles, method="higher")
        # A long example has two topics, so it can score lower than a long text on one topic.
        if category.length == "long":
            medium_thresholds = thresholds[category._replace(length="medium")]
            thresholds[category] = np.maximum(thresholds[category], medium_thresholds)
    return thresholds


def classify_confidence(thresholds: Thresholds, paper: Paper, top_score: float) -> str:
    # No calibration text has fewer than MIN_WORD_COUNT words, so no threshold applies.
    if len(map_stems_to_words(paper.text[:500])) < MIN_WORD_COUNT:
        return LEVELS[0]
    return LEVELS[int((top_score > thresholds[TextCategory.from_paper(paper)]).sum())]
