"""Defines the features that are votes of other species' genes for their experimental terms."""

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.genes.methods.annotation_data import AnnotationRows
from gowh.warehouse.genes.methods.learned.evidence import Evidence
from gowh.warehouse.genes.methods.learned.feature_groups import TREND_YEARS, FeatureGroups
from gowh.warehouse.genes.methods.learned.neighbour_weights import weight_citations
from gowh.warehouse.genes.methods.other_species_data import OtherSpeciesData
from gowh.warehouse.kernels.arrays import (
    Floats,
    build_indicator_matrix,
    find_nonempty_rows,
    normalise_rows,
    select_sparse_top_k_per_row,
    select_voters,
)

HOMOLOGUE_COUNT = 30


def build_other_species_features(known: csr_array, evidence: Evidence) -> FeatureGroups:
    _, rows, others, homologues = evidence
    counts = others.count_propagated(others.rows)
    terms, direct = csr_array(counts.sign()), csr_array(others.count_direct(others.rows).sign())
    recent_rows = others.rows.select_rows(others.rows.age < TREND_YEARS)
    recent = csr_array(others.count_propagated(recent_rows).sign())
    orthologues = select_voters(others.orthologues, terms)
    family = select_voters(others.family_similarity, terms)
    homologues = select_sparse_top_k_per_row(select_voters(homologues, terms), HOMOLOGUE_COUNT)
    orthologue_votes = normalise_rows(orthologues, pseudocount=0.3)
    family_votes = normalise_rows(family.power(3), pseudocount=0.1)
    homologue_votes = normalise_rows(homologues, pseudocount=0.3)
    # As pair features, these are 0 for a gene without links, as they are without other species.
    is_linked = csr_array((orthologues + family + homologues).sum(axis=1)[:, None] > 0)
    term_counts, voters = terms.sum(axis=0), find_nonempty_rows(known)
    transferred = (orthologues[voters] @ terms).sign()
    confirmed_counts = transferred.multiply(known[voters]).sum(axis=0)
    return FeatureGroups(
        pair_features={
            "orthologues": (orthologue_votes, terms),
            "orthologue_rows": (orthologues, counts),
            "other_family": (family_votes, terms),
            "close_family": (normalise_rows(family.power(8), pseudocount=0.005), terms),
            "other_family_direct": (family_votes, direct),
            "homologues": (homologue_votes, terms),
            "close_homologues": (normalise_rows(homologues.power(4), pseudocount=0.002), terms),
            "other_paper_terms": _link_shared_papers(rows, others, known.shape[0]),
            **{
                name: (is_linked, csr_array(values[None, :]))
                for name, values in {
                    "other_frequency": term_counts / max(len(find_nonempty_rows(terms)), 1),
                    "other_recent": (recent.sum(axis=0) + 1) / (term_counts + 3),
                    # P(known by experiment | known of an orthologue).
                    "transfer_rate": (confirmed_counts + 0.3) / (transferred.sum(axis=0) + 2),
                }.items()
            },
        },
        term_features={},
        gene_features={
            "orthologue_term_count": orthologue_votes @ np.diff(direct.indptr),
            "best_family": _get_row_maxima(family),
            "best_homologue": _get_row_maxima(homologues),
        },
    )


def _get_row_maxima(matrix: csr_array) -> Floats:
    return matrix.max(axis=1).toarray() if matrix.nnz else np.zeros(matrix.shape[0])


def _link_shared_papers(
    rows: AnnotationRows, others: OtherSpeciesData, gene_count: int
) -> tuple[csr_array, csr_array]:
    """Return genes by the papers that they cite, and those by their terms in other species."""
    rows = rows.select_rows(rows.pmid > 0)
    pmids, paper = np.unique(rows.pmid, return_inverse=True)
    citations = build_indicator_matrix(rows.gene, paper, (gene_count, len(pmids)))
    shared = others.rows.select_rows(np.isin(others.rows.pmid, pmids))
    shared_paper = np.searchsorted(pmids, shared.pmid)
    other_citations, direct = (
        build_indicator_matrix(shared_paper, columns, (len(pmids), column_count))
        for columns, column_count in (
            (shared.gene, len(others.gene_ids)),
            (shared.term, others.ancestors.shape[0]),
        )
    )
    gene_counts = np.maximum(citations.sum(axis=0), other_citations.sum(axis=1))
    return weight_citations(citations, gene_counts), csr_array((direct @ others.ancestors).sign())
