"""Checks a paper method on a synthetic knowledge base."""

from collections.abc import Callable
from itertools import product

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.jobs.method_check import build_example_graph, check_scores
from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.papers.methods.index import Index
from gowh.warehouse.papers.methods.interface import Exponents, PaperMethod
from gowh.warehouse.papers.methods.knowledge_base import KnowledgeBase, Paper, Terms
from gowh.warehouse.papers.scoring import compute_scores, fit_method
from gowh.warehouse.settings import ASPECTS

PAPER_COUNT, QUERY_COUNT, TERM_COUNT = 100, 12, 30


def check_paper_method(create_method: Callable[[], PaperMethod]) -> None:
    """Check the method on complete papers, on ones that lack fields, and on unrelated text."""
    complete = _build_example_knowledge_base()
    knowledge = complete.select_papers(np.arange(QUERY_COUNT, PAPER_COUNT))
    first, second, *others = complete.papers[:QUERY_COUNT]
    queries = [
        Paper(title=first.title),
        Paper(abstract=second.abstract),
        Paper(abstract="zzz"),
        *others,
    ]

    def fit() -> PaperMethod:
        return fit_method(create_method(), knowledge, Index(knowledge), Exponents())

    def score(method: PaperMethod, rows: Indices) -> Floats:
        return compute_scores(
            method, method.index.vectorise_papers([queries[row] for row in rows])
        ).terms

    check_scores(fit, score, len(queries))


def _build_example_knowledge_base() -> KnowledgeBase:
    rng = np.random.default_rng(0)
    names = [
        f"{prefix}{suffix}" for prefix, suffix in product("bcdfgk", ("ax", "ex", "ix", "ox", "ux"))
    ]
    terms = Terms(
        ids=[f"GO:{term:07}" for term in range(TERM_COUNT)],
        names=names,
        descriptions=[f"{name} activity" for name in names],
        aspects=np.resize(ASPECTS, TERM_COUNT),
        is_root=np.arange(TERM_COUNT) == 0,
        is_do_not_annotate=np.zeros(TERM_COUNT, bool),
        graph=build_example_graph(TERM_COUNT, rng),
    )
    papers, labels = [], np.zeros((PAPER_COUNT, TERM_COUNT))
    for row in range(PAPER_COUNT):
        first, second, unrelated = rng.integers(1, TERM_COUNT, size=3)
        labels[row, [first, second]] = 1
        abstract = f"{names[first]} and {names[second]} activity depend on {names[unrelated]}"
        authors, citations = [f"author {first}"], [f"PMID:{rng.integers(PAPER_COUNT)}"]
        papers.append(
            Paper(f"PMID:{row}", names[first], abstract, 2000 + row % 20, authors, citations)
        )
    return KnowledgeBase(papers, csr_array(labels), terms, (), csr_array(labels[:0]))
