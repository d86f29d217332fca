"""One task of the paper benchmark: one method at one level on one split."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.jobs.method_registry import MethodSpec
from gowh.warehouse.jobs.pickles import load_pickle
from gowh.warehouse.kernels import ranked_lists
from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.papers.methods.index import Index
from gowh.warehouse.papers.methods.interface import Exponents, PaperMethod, iterate_batches
from gowh.warehouse.papers.methods.knowledge_base import KnowledgeBase, Paper, Terms
from gowh.warehouse.papers.scoring import compute_scores, fit_method
from gowh.warehouse.settings import ASPECTS, PROTEIN_BINDING

MAX_CUTOFF = 20
# GOCat's service returns 50 terms, so the supplement compares with it on every method's top 50.
GOCAT_CUTOFF = 50
# One more than any view needs, as the view no-protein-binding removes a term.
RANKING_LENGTH = max(MAX_CUTOFF, GOCAT_CUTOFF) + 1
# A method's levels share one fit, which concurrent threads would otherwise each repeat.
_fit_lock = Lock()


class Split(NamedTuple):
    """What the tasks of one split share. No method receives `test_labels`."""

    knowledge_base: KnowledgeBase
    vectors: Index
    exponents: Exponents
    test_rows: Indices
    test_papers: list[Paper]
    test_labels: csr_array


@dataclass(frozen=True)
class PaperBenchmarkTask:
    """`views` are the evaluations of its rankings: plain, top-50 and no-protein-binding."""

    split_path: Path
    spec: MethodSpec[PaperMethod]
    level: str
    views: tuple[str, ...]


class PaperMetrics(NamedTuple):
    """Each metric of each paper at each cutoff. `rows` index the complete knowledge base."""

    rows: Indices
    values: dict[str, Floats]


# By view and aspect.
TaskResult = dict[tuple[str, str], PaperMetrics]


def build_split(
    knowledge_base: KnowledgeBase, train_rows: Indices, test_rows: Indices, exponents: Exponents
) -> Split:
    train, test_papers = (
        knowledge_base.select_papers(train_rows),
        [knowledge_base.papers[row] for row in test_rows],
    )
    return Split(
        train, Index(train), exponents, test_rows, test_papers, knowledge_base.labels[test_rows]
    )


def evaluate_task(task: PaperBenchmarkTask) -> TaskResult:
    split = load_split(task.split_path)
    terms, result = split.knowledge_base.terms, TaskResult()
    papers = [paper.restrict_to_level(task.level) for paper in split.test_papers]
    # A level is measured on the papers that have the fields that it reads.
    usable_rows = np.flatnonzero(
        [bool(paper.author_ids if task.level == "AN" else paper.text) for paper in papers]
    )
    if not len(usable_rows):
        return result
    with _fit_lock:
        method = fit_cached_method(task.split_path, task.spec)
    rankings = rank_terms(method, terms, [papers[row] for row in usable_rows])
    for view in task.views:
        for aspect, ranking, labels in _apply_view(
            view, terms, rankings, split.test_labels[usable_rows]
        ):
            if len(rows := np.flatnonzero(np.diff(labels.indptr))):
                values = _compute_metrics(ranking[rows, :MAX_CUTOFF], labels[rows], terms)
                result[view, aspect] = PaperMetrics(split.test_rows[usable_rows[rows]], values)
    return result


@lru_cache(maxsize=1)
def load_split(path: Path) -> Split:
    split: Split = load_pickle(path)
    return split


@lru_cache(maxsize=1)
def fit_cached_method(split_path: Path, spec: MethodSpec[PaperMethod]) -> PaperMethod:
    # A plug-in gets its own copy, as the built-in methods share the cached arrays.
    split = load_pickle(split_path) if spec.checksum else load_split(split_path)
    return fit_method(spec.create_method(), split.knowledge_base, split.vectors, split.exponents)


def rank_terms(method: PaperMethod, terms: Terms, papers: Sequence[Paper]) -> dict[str, Indices]:
    """Return each paper's best terms over all of GO, and in each aspect."""
    masks = {"all": True} | {aspect: terms.aspects == aspect for aspect in ASPECTS}
    rankings: dict[str, list[Indices]] = {aspect: [] for aspect in masks}
    for batch in iterate_batches(papers):
        scores = compute_scores(method, method.index.vectorise_papers(batch)).terms
        for aspect, mask in masks.items():
            rankings[aspect].append(ranked_lists.select_top_terms(scores * mask, RANKING_LENGTH))
    return {aspect: np.concatenate(batches) for aspect, batches in rankings.items()}


def _apply_view(
    view: str, terms: Terms, rankings: dict[str, Indices], labels: csr_array
) -> Iterator[tuple[str, Indices, csr_array]]:
    """Yield each aspect, with the ranking and the labels that count in `view`."""
    is_in_view = (np.array(terms.ids) != PROTEIN_BINDING) | (view != "no-protein-binding")
    for aspect in rankings:
        is_evaluated = is_in_view & ((terms.aspects == aspect) | (aspect == "all"))
        ranking = rankings["all" if view == "top-50" else aspect]
        is_dropped = (ranking < 0) | ~is_evaluated[ranking]
        if view == "top-50":
            is_dropped[:, GOCAT_CUTOFF:] = True
        order = np.argsort(is_dropped, axis=1, kind="stable")
        aspect_labels = csr_array(labels.multiply(is_evaluated))
        aspect_labels.eliminate_zeros()
        yield aspect, np.take_along_axis(np.where(is_dropped, -1, ranking), order, 1), aspect_labels


def _compute_metrics(ranking: Indices, labels: csr_array, terms: Terms) -> dict[str, Floats]:
    return (
        ranked_lists.compute_exact_metrics(ranking, labels)
        | ranked_lists.compute_hierarchical_metrics(ranking, labels, terms.graph)
        | ranked_lists.compute_information_metrics(ranking, labels, terms.graph)
    )
