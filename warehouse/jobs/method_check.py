"""The checks that gene methods and paper methods share."""

import pickle
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.errors import MethodError
from gowh.warehouse.jobs.method_registry import translate_method_errors
from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.kernels.set_similarity import TermGraph
from gowh.warehouse.kernels.threads import collect_in_threads


def build_example_graph(term_count: int, rng: np.random.Generator) -> TermGraph:
    """Return a random ontology in which term 0 is the only root."""
    parents = np.tril(rng.random((term_count, term_count)) < 1 / term_count, -1)
    parents[np.arange(1, term_count), rng.integers(np.arange(1, term_count))] = True
    ancestors = np.eye(term_count, dtype=bool)
    for term in range(1, term_count):
        ancestors[term] |= ancestors[parents[term]].any(axis=0)
    ic = 1 - np.log(ancestors.sum(axis=0)) / np.log(term_count)
    parent_matrix, ancestor_matrix = parents.astype(float), ancestors.astype(float)
    return TermGraph(csr_array(parent_matrix), csr_array(ancestor_matrix), ic)


def check_scores[Method](
    fit: Callable[[], Method], score: Callable[[Method, Indices], Floats], row_count: int
) -> None:
    """Check the properties on which batches, workers and `gowh rerun` depend."""
    method, rows = fit(), np.arange(row_count)
    name, expected = type(method).__name__, score(method, rows).copy()

    def require_equal(actual: Floats, problem: str) -> None:
        if not np.allclose(actual, expected, rtol=1e-4, atol=1e-6):
            difference = np.abs(actual - expected).max()
            raise MethodError(f"{name} {problem}: a score differs by {difference:.3g}.")

    if not expected.any():
        raise MethodError(f"{name}.score returned only zeros, which is no prediction.")
    require_equal(score(method, rows), "is not deterministic between two calls of score")
    batches = [score(method, batch) for batch in np.split(rows, [1, row_count // 2])]
    require_equal(np.vstack(batches), "gives scores that depend on the other rows of the batch")
    batches = collect_in_threads(partial(score, method), np.split(rows, row_count))
    require_equal(np.vstack(batches), "gives other scores when threads call it concurrently")
    require_equal(score(fit(), rows), "is not deterministic between two fits; use a fixed seed")
    with translate_method_errors(f"Cannot pickle {name}, which workers require"):
        unpickled_method = pickle.loads(pickle.dumps(method))
    require_equal(score(unpickled_method, rows), "gives other scores after pickling")
