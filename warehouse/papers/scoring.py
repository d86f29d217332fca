"""Calls a paper method, and validates what it returns."""

from scipy.sparse import csr_array

from gowh.warehouse.errors import MethodError
from gowh.warehouse.jobs.method_registry import translate_method_errors
from gowh.warehouse.jobs.score_validation import validate_scores
from gowh.warehouse.papers.methods.index import Index, Queries
from gowh.warehouse.papers.methods.interface import Exponents, PaperMethod, Scores
from gowh.warehouse.papers.methods.knowledge_base import KnowledgeBase


def fit_method(
    method: PaperMethod, knowledge: KnowledgeBase, index: Index, exponents: Exponents
) -> PaperMethod:
    # This sets `method.index` even if the subclass does not call `super().fit`.
    PaperMethod.fit(method, knowledge, index, exponents)
    with translate_method_errors(f"{type(method).__name__}.fit failed"):
        method.fit(knowledge, index, exponents)
    return method


def compute_scores(method: PaperMethod, queries: Queries) -> Scores:
    """Return the scores of `queries`, with an array of terms that the caller may modify."""
    name = f"{type(method).__name__}.score"
    with translate_method_errors(f"{name} failed"):
        result = method.score(queries)
    terms, neighbours = result if isinstance(result, Scores) else (result, None)
    paper_count, term_count = method.index.labels.shape
    neighbours_shape = len(queries.papers), paper_count
    if neighbours is not None and not (
        isinstance(neighbours, csr_array) and neighbours.shape == neighbours_shape
    ):
        raise MethodError(f"{name} must return neighbours as a csr_array of {neighbours_shape}.")
    return Scores(validate_scores(name, terms, (len(queries.papers), term_count)), neighbours)
