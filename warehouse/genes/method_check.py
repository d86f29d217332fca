"""Checks a gene method on synthetic annotations."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.errors import add_error_context
from gowh.warehouse.genes.inputs.provider_registry import INPUT_PROVIDERS, list_declared_inputs
from gowh.warehouse.genes.methods.interface import GeneMethod, MethodInputs
from gowh.warehouse.genes.scoring import compute_scores, fit_method, requires_all_genes
from gowh.warehouse.jobs.method_check import build_example_graph, check_scores

GENE_COUNT, TERM_COUNT = 200, 60


def check_gene_method(create_method: Callable[[], GeneMethod]) -> None:
    """Check the method with all the inputs that it declares, and without the optional ones."""
    method, rng = create_method(), np.random.default_rng(0)
    graph = build_example_graph(TERM_COUNT, rng)
    direct = rng.random((GENE_COUNT, TERM_COUNT)) < 0.06
    # Real snapshots have terms without genes, and genes with only the root or with no term.
    direct[:, -1] = direct[:2] = False
    direct[int(requires_all_genes(method)) :, 0] = True
    known = csr_array(direct @ graph.ancestors.toarray() > 0, dtype=float)
    gene_ids = [f"UniProtKB:P{gene:05}" for gene in range(GENE_COUNT)]
    term_ids = [f"GO:{term:07}" for term in range(TERM_COUNT)]
    context = MethodInputs(graph.parents, graph.ic, gene_ids, term_ids)

    def check_with_inputs(names: list[str]) -> None:
        provided = {
            name: INPUT_PROVIDERS[name].build_example(known, graph.ancestors) for name in names
        }

        def fit_new_method() -> GeneMethod:
            fit_method(new_method := create_method(), known, replace(context, provided=provided))
            return new_method

        check_scores(fit_new_method, compute_scores, GENE_COUNT)

    check_with_inputs(list_declared_inputs(type(method)))
    if method.optional_inputs:
        with add_error_context("Without its optional inputs"):
            check_with_inputs(list(method.required_inputs))
