"""Random ontologies and genes: as arrays for kernels, and as files for the warehouse."""

import numpy as np
from hypothesis import strategies as st
from scipy.sparse import csr_array

from gowh.warehouse.genes.method_registry import GENE_METHODS
from gowh.warehouse.genes.methods.interface import MethodInputs
from gowh.warehouse.genes.scoring import fit_method
from gowh.warehouse.genes.settings import TUNABLE_METHODS
from gowh.warehouse.kernels.propagated_similarity import LANE_COUNT
from tests.support.input_builders import build_gaf, build_obo, build_row, build_term
from tests.support.reference_implementations import compute_closure, compute_structural_ic


@st.composite
def draw_annotated_dag(draw):
    """Draw (known, parents, ic). The DAG may have several roots, and a gene may have no term."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    term_count, gene_count = draw(st.integers(1, 40)), draw(st.integers(1, 2 * LANE_COUNT + 5))
    parents = np.tril(rng.random((term_count, term_count)) < draw(st.floats(0, 0.3)), -1)
    if draw(st.booleans()):
        parents[np.arange(1, term_count), rng.integers(np.arange(1, term_count))] = True
    direct = rng.random((gene_count, term_count)) < draw(st.floats(0.01, 0.3))
    ancestors = compute_closure(parents)
    return direct @ ancestors, parents, compute_structural_ic(ancestors)


def fit_on_dag(name, dag, k=3, **parameters):
    """Return the method `name`, fitted on `dag`. Only neighbour methods receive `k`."""
    known, parents, ic = dag
    if name in TUNABLE_METHODS:
        parameters["k"] = k
    method = GENE_METHODS.resolve_method(name, parameters).create_method()
    fit_method(method, csr_array(known, dtype=float), MethodInputs(csr_array(parents), ic))
    return method


class SyntheticAnnotations:
    """One rooted random DAG with genes P00, P01, ..., as matrices and as OBO and GAF text."""

    def __init__(self, seed=1, terms=30, genes=40):
        rng = np.random.default_rng(seed)
        self.parents = np.tril(rng.random((terms, terms)) < 0.15, -1)
        self.parents[1:, 0] |= ~self.parents[1:].any(axis=1)
        self.direct = rng.random((genes, terms)) < 0.05
        self.direct[np.arange(genes), rng.integers(terms, size=genes)] = True
        self.known = self.direct @ compute_closure(self.parents)
        self.ids = [f"GO:{number:07}" for number in rng.permutation(terms)]
        self.ids[0] = "GO:0008150"  # goatools identifies a root by its id.
        stanzas = [
            build_term(term_id, *(f"is_a: {self.ids[parent]}" for parent in np.flatnonzero(row)))
            for term_id, row in zip(self.ids, self.parents, strict=True)
        ]
        self.obo = build_obo(*stanzas, base={})
        self.gaf = build_gaf(
            *(build_row(f"P{gene:02}", self.ids[term]) for gene, term in np.argwhere(self.direct))
        )
