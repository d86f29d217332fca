"""A baseline: the vote of a gene's DIAMOND hits in other species, weighted by bit score."""

from typing import Self

from scipy.sparse import csr_array

from gowh.warehouse.genes.methods.interface import GeneMethod, MethodInputs
from gowh.warehouse.kernels.arrays import Floats, Indices, normalise_rows, select_voters


class Homology(GeneMethod):
    """Only hits with an experimental term in the aspect vote."""

    required_inputs = ("other_species", "homologues")
    is_bounded = True

    def fit(self, known: csr_array, context: MethodInputs) -> Self:
        others = context.provided["other_species"]
        self.other_terms = csr_array(others.count_propagated(others.rows).sign())
        bit_scores = context.provided["homologues"].bit_score
        self.weights = normalise_rows(select_voters(bit_scores, self.other_terms))
        if not self.weights.nnz:
            self.fit_warning = (
                "no gene has an annotated homologue; `gowh status` shows the sequences"
            )
        return super().fit(known, context)

    def score(self, genes: Indices) -> Floats:
        scores: Floats = (self.weights[genes] @ self.other_terms).toarray().clip(max=1)
        return scores
