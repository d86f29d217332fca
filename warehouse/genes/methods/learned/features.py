"""Selects each gene's candidate terms, and computes their features."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.genes.methods.annotation_data import AnnotationData
from gowh.warehouse.genes.methods.interface import MethodInputs
from gowh.warehouse.genes.methods.learned.evidence import Evidence
from gowh.warehouse.genes.methods.learned.feature_groups import (
    build_annotation_features,
    build_term_features,
)
from gowh.warehouse.genes.methods.learned.other_species_features import (
    build_other_species_features,
)
from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.kernels.hierarchy import sum_missing_ancestors
from gowh.warehouse.kernels.sparse_top_k import get_csr_arrays, select_top_k_of_sum

CANDIDATE_COUNTS = {"BP": 150, "MF": 50, "CC": 50}
# The weighted sum of these features is the heuristic score, which selects the candidates.
HEURISTIC_WEIGHTS = {
    "walk": 0.5,
    "leaf_walk": 1.0,
    "aspect_neighbours": 0.4,
    "implied": 0.3,
    "neighbours": 0.6,
    "neighbours_any_evidence": 0.2,
    "family": 0.4,
    "co_cited": 0.3,
    "partners": 0.2,
    "words": 0.2,
    "orthologues": 0.25,
    "other_family": 0.3,
    "homologues": 0.3,
}


class Candidates(NamedTuple):
    """Gene-term pairs, with a row of `table` for each. `row` is the gene's index in the batch."""

    row: Indices
    term: Indices
    rank: Indices
    table: Floats
    # The batch's genes by all terms.
    heuristic: Floats


class FeatureExtractor:
    """The features of one aspect."""

    def __init__(
        self, known: csr_array, context: MethodInputs, genes: Indices, evidence: Evidence | None
    ) -> None:
        """Prepare for the rows `genes`. Without `evidence`, all features come from `known`."""
        self.known = known = known.astype(np.float32, copy=False)
        self.candidate_count = CANDIDATE_COUNTS[context.aspect]
        pair_features, term_features, gene_features = build_term_features(known, context, genes)
        self.ancestor_features = None
        if evidence:
            for groups in (
                build_annotation_features(known, context, genes, evidence),
                build_other_species_features(known, evidence),
            ):
                pair_features |= groups.pair_features
                term_features |= groups.term_features
                gene_features |= groups.gene_features
            implied, _ = pair_features["implied"]
            self.ancestor_features = AncestorFeatures(known, implied, evidence.data, term_features)
        has_rows = evidence and len(evidence.rows.gene)
        self.similar_genes, _ = pair_features["neighbours" if has_rows else "aspect_neighbours"]
        self.feature_names = ["heuristic", "rank", *pair_features, *term_features, *gene_features]
        self.feature_names += AncestorFeatures.NAMES if evidence else []
        self.increasing_features = {"heuristic", "confirmed", "recently_dated", *pair_features}
        self.increasing_features -= {"other_frequency", "other_recent", "transfer_rate"}
        self.products = [
            (get_csr_arrays(left), get_csr_arrays(right)) for left, right in pair_features.values()
        ]
        self.weights = [HEURISTIC_WEIGHTS.get(name, 0.0) for name in pair_features]
        self.prior = term_features["frequency"] * np.float32(0.3)
        self.term_features = np.column_stack(list(term_features.values())).astype(np.float32)
        self.gene_features = np.column_stack(list(gene_features.values())).astype(np.float32)

    def select_candidates(self, genes: Indices) -> Candidates:
        heuristic, top, pair_features = select_top_k_of_sum(
            self.products,
            self.weights,
            self.prior,
            get_csr_arrays(self.known),
            genes,
            self.candidate_count,
        )
        gene, term = genes[top.row], top.column
        columns = [top.value, top.rank.astype(np.float32), pair_features]
        columns += self.term_features[term], self.gene_features[gene]
        if self.ancestor_features:
            columns += self.ancestor_features.compute_columns(gene, term)
        return Candidates(top.row, term, top.rank, np.column_stack(columns), heuristic)


class AncestorFeatures:
    """Sums over the ancestors of a term that a gene lacks: by experiment, and by any evidence."""

    NAMES = tuple(
        f"{subset}_{weight}"
        for subset in ("unknown", "unimplied")
        for weight in ("count", "bits", "surprisal")
    )

    def __init__(
        self,
        known: csr_array,
        implied: csr_array,
        data: AnnotationData,
        term_features: dict[str, Floats],
    ) -> None:
        self.gene_terms = known, csr_array(known + implied)
        self.ancestors = csr_array(data.ancestors[data.columns][:, data.columns])
        # How unusual it is for a gene to have a term although no other row implies it.
        surprisal = -np.log(1 - term_features["implied_rate"])
        weights = np.ones_like(surprisal), term_features["bits"], surprisal
        self.weights = np.column_stack(weights).astype(np.float32)

    def compute_columns(self, genes: Indices, terms: Indices) -> list[Floats]:
        return [
            sum_missing_ancestors(has_term, self.ancestors, self.weights, genes, terms)
            for has_term in self.gene_terms
        ]
