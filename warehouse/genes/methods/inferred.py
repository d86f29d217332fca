"""A baseline: the terms that rows of other evidence imply, with frequency breaking ties."""

from typing import Self

from scipy.sparse import csr_array

from gowh.warehouse.genes.methods.annotation_data import EvidenceCategory
from gowh.warehouse.genes.methods.interface import MethodInputs
from gowh.warehouse.genes.methods.naive import Naive
from gowh.warehouse.kernels.arrays import Floats, Indices


class Inferred(Naive):
    optional_inputs = ("annotations",)
    sets_known_scores_to_one = True

    def fit(self, known: csr_array, context: MethodInputs) -> Self:
        self.implied = known
        if data := context.provided.get("annotations"):
            rows = data.snapshot.rows
            rows = rows.select_rows(rows.category != EvidenceCategory.BINDING)
            self.implied = csr_array(data.count_propagated(rows).sign())
        return super().fit(known, context)

    def score(self, genes: Indices) -> Floats:
        # With equal weights, a grid of thresholds resolves the frequencies within both halves.
        scores: Floats = (self.implied[genes].toarray() + super().score(genes)) / 2
        return scores
