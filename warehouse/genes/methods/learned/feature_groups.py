"""Defines the features of gene-term pairs, of terms and of genes."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from gowh.warehouse.genes.methods.annotation_data import (
    AnnotationData,
    AnnotationRows,
    EvidenceCategory,
)
from gowh.warehouse.genes.methods.drw import ETA
from gowh.warehouse.genes.methods.interface import MethodInputs
from gowh.warehouse.genes.methods.learned.evidence import Evidence
from gowh.warehouse.genes.methods.learned.neighbour_weights import (
    compute_co_citation_weights,
    compute_interaction_weights,
    compute_similarity_weights,
    weight_citations,
)
from gowh.warehouse.kernels.arrays import (
    Floats,
    Indices,
    build_indicator_matrix,
    find_nonempty_rows,
    normalise_rows,
)
from gowh.warehouse.kernels.text_vectors import compute_idf, compute_tf_idf
from gowh.warehouse.kernels.walk import compute_downward_walk, compute_lin_transitions

INFERRED_CATEGORIES = (
    EvidenceCategory.ELECTRONIC,
    EvidenceCategory.PHYLOGENY,
    EvidenceCategory.SIMILARITY,
    EvidenceCategory.OTHER,
)
ASPECT_CODES = {"BP": 0, "MF": 1, "CC": 2}
# Rows up to this age show which terms curators use now.
TREND_YEARS = 3
ASSOCIATION_PSEUDOCOUNT, MIN_ASSOCIATION = 4, 0.03


class FeatureGroups(NamedTuple):
    """A pair feature is the product of a genes-by-x and an x-by-terms matrix."""

    pair_features: dict[str, tuple[csr_array, csr_array]]
    term_features: dict[str, Floats]
    gene_features: dict[str, Floats | Indices]


def build_term_features(known: csr_array, context: MethodInputs, genes: Indices) -> FeatureGroups:
    """Return the features that need `known` only. Neighbours are found for the rows `genes`."""
    parents = context.parents.astype(np.float32, copy=False)
    voters, counts = find_nonempty_rows(known), known.sum(axis=0)
    leaves = csr_array(known - known.multiply((known @ parents).sign()))
    leaves.eliminate_zeros()
    parent_mean = _build_parent_mean(context)
    child, parent = parents.nonzero()
    # P(child | parent) among genes, and the same normalised over each parent's children.
    child_rates = csr_array(
        ((counts[child] + 0.5) / (counts[parent] + 1), (parent, child)), parents.shape
    )
    max_child_rates = child_rates.max(axis=0).toarray()
    child_fractions = normalise_rows(child_rates)
    leaf_rate = (leaves.sum(axis=0) + 0.5) / (counts + 1)
    return FeatureGroups(
        pair_features={
            "walk": (
                known,
                compute_downward_walk(compute_lin_transitions(parents, context.ic), ETA),
            ),
            "leaf_walk": (leaves, compute_downward_walk(child_fractions, 0.7)),
            "aspect_neighbours": (compute_similarity_weights(known, genes, voters), known),
            "known_parents": (known, parent_mean),
            "leaf_parents": (leaves, parent_mean),
            "leaf_child_fraction": (leaves, child_fractions),
            "child_rate": (known, child_rates.multiply(parent_mean).tocsr()),
        },
        term_features={
            "frequency": (counts / max(len(voters), 1)).astype(np.float32),
            "gene_count": counts,
            "ic": context.ic,
            # The information accretion, if the least frequent parent implies the others.
            "bits": -np.log2(np.where(max_child_rates > 0, max_child_rates, 1)),
            "parent_count": parents.sum(axis=1),
            "child_count": parents.sum(axis=0),
            "leaf_rate": leaf_rate,
            "parents_leaf_rate": leaf_rate @ parent_mean,
            "mean_child_rate": child_rates.multiply(parent_mean).sum(axis=0),
        },
        gene_features={"term_count": np.diff(known.indptr), "leaf_count": np.diff(leaves.indptr)},
    )


def build_annotation_features(
    known: csr_array, context: MethodInputs, genes: Indices, evidence: Evidence
) -> FeatureGroups:
    """Return the features of `evidence.rows`, which are of every evidence code and aspect."""
    data, rows = evidence.data, evidence.rows
    voters, gene_count = find_nonempty_rows(known), known.shape[0]
    identity = csr_array(eye_array(known.shape[1]))
    support = data.count_propagated(rows.select_rows(np.isin(rows.category, INFERRED_CATEGORIES)))
    implied = support.sign()
    any_evidence = (known + implied).sign()
    direct = data.count_direct(rows).sign()
    neighbours = compute_similarity_weights(direct @ data.ancestors, genes, voters)
    idf = compute_idf(data.term_words, column_count=data.term_words.shape[1])
    words = compute_tf_idf(csr_array(direct @ data.term_words.sign()), idf)
    experiments = rows.select_rows(rows.category == EvidenceCategory.EXPERIMENT)
    implied_voter_counts, counts = implied[voters].sum(axis=0), known.sum(axis=0)
    confirmed_counts = known.multiply(implied).sum(axis=0)
    recent_rows = experiments.select_rows(experiments.age < TREND_YEARS)
    recent = csr_array(data.count_propagated(recent_rows).sign())
    associations = _compute_associations(direct[voters], known[voters])
    partners = compute_interaction_weights(rows, gene_count)
    family = compute_similarity_weights(data.snapshot.family_features, genes, voters)
    recent_ratio = (known.nnz + 1) / (recent.nnz + 1)
    return FeatureGroups(
        pair_features={
            "implied": (implied, identity),
            "neighbours": (neighbours, known),
            "neighbours_any_evidence": (neighbours, any_evidence),
            "neighbours_recent": (neighbours, recent),
            "family": (family, known),
            "close_family_members": (normalise_rows(family.power(3), 1e-4), known),
            "associated": (normalise_rows(direct, 1), associations),
            "strongly_associated": (direct, associations.power(4)),
            "paper_terms": _link_paper_terms(data, rows),
            "co_cited": (compute_co_citation_weights(rows, gene_count), known),
            "partners": (partners, any_evidence),
            "words": (words, csr_array(compute_tf_idf(data.term_words[data.columns], idf).T)),
            "support": (support, identity),
            "implied_directly": (csr_array(direct[:, data.columns]), identity),
            "implied_parents": (any_evidence, _build_parent_mean(context)),
            **{
                category.name: (
                    data.count_propagated(rows.select_rows(rows.category == category)).sign(),
                    identity,
                )
                for category in INFERRED_CATEGORIES
            },
        },
        term_features={
            "aspect": np.full(known.shape[1], ASPECT_CODES[context.aspect], np.float32),
            "implied_frequency": implied.sum(axis=0) / max(len(find_nonempty_rows(implied)), 1),
            # P(known by experiment | implied by other evidence).
            "confirmed": (confirmed_counts + 0.3) / (implied_voter_counts + 2),
            # The converse. It is high for enzyme activities, which domains reveal.
            "implied_rate": (confirmed_counts + 0.5) / (counts + 2),
            "recently_dated": (recent.sum(axis=0) + 1) / (counts + 3) * recent_ratio,
            "recent": _compute_recent_fraction(data, experiments),
        },
        gene_features={
            "implied_count": np.diff(implied.indptr),
            "paper_count": np.diff(experiments.build_reference_matrix(gene_count).indptr),
            "recent_count": np.diff(recent_rows.build_reference_matrix(gene_count).indptr),
            "any_direct_count": np.diff(direct.indptr),
            "binding_count": np.bincount(
                rows.gene[rows.category == EvidenceCategory.BINDING], minlength=gene_count
            ),
        },
    )


def _compute_associations(direct: csr_array, known: csr_array) -> csr_array:
    """Return P(a gene has the column's term by experiment | it has a row on the row's term)."""
    rates = csr_array(
        diags_array(1 / (direct.sum(axis=0) + ASSOCIATION_PSEUDOCOUNT)) @ (direct.T @ known)
    )
    rates.data[rates.data < MIN_ASSOCIATION] = 0
    rates.eliminate_zeros()
    return rates


def _link_paper_terms(data: AnnotationData, rows: AnnotationRows) -> tuple[csr_array, csr_array]:
    """Return genes by the papers that they cite, and those by the terms that they support."""
    rows = rows.select_rows(rows.pmid > 0)
    citations = rows.build_reference_matrix(data.snapshot.family_features.shape[0])
    rows = rows.select_rows(rows.category == EvidenceCategory.EXPERIMENT)
    shape = citations.shape[1], data.ancestors.shape[0]
    terms = (
        build_indicator_matrix(rows.reference, rows.term, shape) @ data.ancestors[:, data.columns]
    )
    return weight_citations(citations, citations.sum(axis=0)), csr_array(terms.sign())


def _build_parent_mean(context: MethodInputs) -> csr_array:
    """Return the matrix that maps values by term to each term's mean over its parents."""
    parents = context.parents.astype(np.float32, copy=False)
    return csr_array(parents.T @ diags_array(1 / np.maximum(parents.sum(axis=1), 1)))


def _compute_recent_fraction(data: AnnotationData, rows: AnnotationRows) -> Floats:
    """Return the fraction of each term's genes that the newest third of the papers support."""
    cited = rows.select_rows(rows.pmid > 0)
    cutoff = np.quantile(np.unique(cited.pmid), 2 / 3) if len(cited.pmid) else 0
    recent_counts, total_counts = (
        data.count_propagated(subset).sign().sum(axis=0)
        for subset in (cited.select_rows(cited.pmid > cutoff), cited)
    )
    return np.asarray((recent_counts + 1) / (total_counts + 3))
