"""Defines the features by which other species' terms are transferred to an uncurated species."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from gowh.warehouse.genes.methods.interface import MethodInputs
from gowh.warehouse.genes.methods.other_species_data import Homologues, OtherSpeciesData
from gowh.warehouse.kernels.arrays import (
    Floats,
    Indices,
    build_indicator_matrix,
    normalise_rows,
    select_sparse_top_k_per_row,
    select_top_k_per_row,
    select_voters,
)

CANDIDATE_COUNTS = {"BP": 250, "MF": 60, "CC": 60}
# The number of reference genes at which a term's conservation has half of its weight.
CONSERVATION_PSEUDOCOUNT = 3


class TransferCandidates(NamedTuple):
    """Gene-term pairs with a row of `table` for each. `row` indexes the requested genes."""

    row: Indices
    term: Indices
    table: Floats


class TransferFeatures:
    """No feature identifies a term or a species, so one model serves any set of references."""

    def __init__(
        self, context: MethodInputs, others: OtherSpeciesData, hits: Homologues, implied: csr_array
    ) -> None:
        """`implied` is genes by the terms that their own rows imply, such as InterProScan's."""
        self.implied, self.parents = implied, context.parents
        self.candidate_count = CANDIDATE_COUNTS[context.aspect]
        row_counts = others.count_propagated(others.rows)
        self.terms = csr_array(row_counts.sign())
        self.direct = csr_array(others.count_direct(others.rows).sign())
        self.support = csr_array(row_counts.log1p())
        self.weights = select_voters(hits.weight, self.terms)
        self.bit_scores = select_voters(hits.bit_score, self.terms)
        self.family = select_voters(others.family_similarity, self.terms)
        self.all_weights, self.domain_terms = hits.weight, others.domain_terms
        self.species = _index_species(others, self.weights)
        # Each reference's share of the best hits measures how closely it is related.
        best_hits = select_sparse_top_k_per_row(self.bit_scores, 1).sign()
        best_hit_counts = (best_hits @ self.species).sum(axis=0) + 1
        self.affinity = best_hit_counts / best_hit_counts.sum()
        self.term_features = self._describe_terms(context)

    @property
    def feature_names(self) -> list[str]:
        return list(self._compute_columns(np.arange(1))[2])

    def select_candidates(self, genes: Indices) -> TransferCandidates:
        row, term, columns = self._compute_columns(genes)
        table = np.array(list(columns.values()), np.float32).T
        return TransferCandidates(row, term, np.ascontiguousarray(table))

    def _describe_terms(self, context: MethodInputs) -> dict[str, Floats]:
        is_voter = np.diff(self.terms.indptr) > 0
        has_homologue = self.weights.sum(axis=0) > 0
        term_counts = (self.species.T @ self.terms).toarray()
        gene_counts = np.maximum(self.species.T @ is_voter, 1)
        frequencies = term_counts / gene_counts[:, None]
        # A species that has no homologues of the genes of photosynthesis lacks that process.
        conserved_counts = has_homologue @ self.terms
        expected_counts = (self.species.T @ has_homologue / gene_counts) @ term_counts
        counts = term_counts.sum(axis=0)
        parent_counts = counts.copy()
        child, parent = self.parents.nonzero()
        parent_counts[child] = np.inf
        np.minimum.at(parent_counts, child, counts[parent])
        return {
            "frequency": frequencies.mean(axis=0),
            "related_frequency": self.affinity @ frequencies,
            "min_frequency": frequencies.min(axis=0),
            "max_frequency": frequencies.max(axis=0),
            "related_presence": self.affinity @ (term_counts > 0),
            "conservation": (conserved_counts + CONSERVATION_PSEUDOCOUNT)
            / (expected_counts + CONSERVATION_PSEUDOCOUNT),
            "direct_fraction": (self.direct.sum(axis=0) + 0.5) / (self.terms.sum(axis=0) + 1),
            # P(known by experiment | implied by a domain).
            "domain_precision": (self.domain_terms.multiply(self.terms).sum(axis=0) + 1)
            / (is_voter @ self.domain_terms + 3),
            "bits": np.log2((parent_counts + 1) / (counts + 1)),
            "aspect": np.full(len(counts), list(CANDIDATE_COUNTS).index(context.aspect)),
        }

    def _compute_columns(self, genes: Indices) -> tuple[Indices, Indices, dict[str, Floats]]:
        weights, bit_scores = self.weights[genes], self.bit_scores[genes]
        family, implied = self.family[genes], self.implied[genes]
        best_weight, best_bit_score, best_family = (
            matrix.max(axis=1).toarray() for matrix in (weights, bit_scores, family)
        )
        relative = csr_array(diags_array(1 / np.maximum(best_bit_score, 1)) @ bit_scores)
        close_votes = normalise_rows(relative.power(6))
        squared_weights = weights.power(2)
        species_totals = (squared_weights @ self.species).toarray()
        # Each reference has one vote, however many paralogues it has.
        species_votes = squared_weights.tocoo(copy=True)
        hit_species_totals = self.species[species_votes.col] * species_totals[species_votes.row]
        species_votes.data /= np.maximum(hit_species_totals.sum(axis=1), 1e-12)
        species_count = np.count_nonzero(species_totals, axis=1)

        votes = (normalise_rows(bit_scores) @ self.terms).toarray()
        family_votes = (normalise_rows(family.power(4), pseudocount=0.02) @ self.terms).toarray()
        close = (close_votes @ self.terms).toarray()
        all_weights = self.all_weights[genes]
        domain_votes = (normalise_rows(all_weights.power(3)) @ self.domain_terms).toarray()
        is_implied = implied.toarray()
        priority = votes + close + family_votes + domain_votes + is_implied
        priority += self.term_features["related_frequency"].astype(np.float32)
        row, term, priorities, rank = select_top_k_per_row(priority, self.candidate_count)

        def sum_votes(voters: csr_array, values: csr_array = self.terms) -> Floats:
            return np.asarray((voters @ values).toarray()[row, term])

        supporting_species = sum_votes(csr_array(species_votes))
        gene_features = {
            "best_weight": best_weight,
            "best_bit_score": best_bit_score,
            "best_weight_in_any_aspect": all_weights.max(axis=1).toarray(),
            "best_family": best_family,
            "hit_count": np.diff(weights.indptr),
            "species_fraction": species_count / len(self.affinity),
            "voter_term_count": close_votes @ np.diff(self.direct.indptr),
            "implied_count": np.diff(implied.indptr),
        }
        columns = {
            "vote": votes[row, term],
            "close_vote": close[row, term],
            "family_vote": family_votes[row, term],
            "domain_vote": domain_votes[row, term],
            "implied": is_implied[row, term],
            "priority": priorities,
            "rank": rank,
            "supporting_species": supporting_species,
            "species_vote": supporting_species / np.maximum(species_count[row], 1),
            "direct_vote": sum_votes(close_votes, self.direct),
            "row_support": sum_votes(normalise_rows(relative.power(3)), self.support),
            # Norms that approximate the best weight and relative score of the hits with the term.
            "term_weight": sum_votes(weights.power(6)) ** (1 / 6),
            "term_bit_score": sum_votes(relative.power(6)) ** (1 / 6),
            **{name: values[term] for name, values in self.term_features.items()},
            **{name: values[row] for name, values in gene_features.items()},
        }
        return row, term, columns


def _index_species(others: OtherSpeciesData, weights: csr_array) -> csr_array:
    """Return other genes by species, without the species that have no hit."""
    names, species = np.unique(others.snapshots, return_inverse=True)
    matrix = build_indicator_matrix(np.arange(len(species)), species, (len(species), len(names)))
    return csr_array(matrix[:, np.flatnonzero((weights @ matrix).sum(axis=0))])
