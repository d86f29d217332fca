"""Tests rankings with GSEA."""

from typing import NamedTuple

import numpy as np
from duckdb import DuckDBPyConnection
from scipy.sparse import csr_array

from gowh.warehouse.analysis.enrichment.gene_set_matrix import (
    PREDICTED,
    GeneSetMatrix,
    load_gene_set_matrix,
)
from gowh.warehouse.analysis.enrichment.matching import MatchedStudy
from gowh.warehouse.analysis.enrichment.representatives import Term
from gowh.warehouse.analysis.enrichment.settings import GSEA_MAX_SIZE, GSEA_MIN_SIZE, EnrichSettings
from gowh.warehouse.errors import InvalidDataError
from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.kernels.gsea import run_gsea
from gowh.warehouse.kernels.significance import adjust_p_values


class Ranking(NamedTuple):
    """The descending scores of a list, and the positions of each tested term's genes."""

    scores: Floats
    positions: dict[str, Indices]


def run_ranked_test(
    con: DuckDBPyConnection, study: MatchedStudy, settings: EnrichSettings
) -> tuple[list[Term], dict[str, Ranking], tuple[int, int]]:
    """Return the terms, the rankings by list, and the range of the tested sizes."""
    # A very short ranking would have no term of the default size.
    min_size = settings.min_size or min(
        max(len(study.genes) // 5, 2), GSEA_MIN_SIZE, settings.max_size or GSEA_MIN_SIZE
    )
    max_size = settings.max_size or max(GSEA_MAX_SIZE, min_size)
    # A term that is too large for all genes may fit a list that has only some.
    matrix = load_gene_set_matrix(con, min_size, max_size if len(study.lists) == 1 else None)
    terms, rankings = [], {}
    for name in study.lists:
        genes, scores = _rank_genes(matrix, study.gene_lists[name], settings.seed)
        sets = csr_array(matrix.members[:, genes]).sorted_indices()
        sizes = np.diff(sets.indptr)
        rows = np.flatnonzero((sizes >= min_size) & (sizes <= min(max_size, len(genes) - 1)))
        if not len(rows):
            continue
        if scores[0] == scores[-1]:
            raise InvalidDataError(
                f"All genes have the score {scores[0]:g}, so they have no order."
            )
        list_terms, rankings[name] = _test_ranking(
            matrix, genes, scores, rows, sets[rows], settings
        )
        terms += [term | {"list_name": name} for term in list_terms]
    return terms, rankings, (min_size, max_size)


def _rank_genes(
    matrix: GeneSetMatrix, scores_by_gene: dict[str, float], seed: int
) -> tuple[Indices, Floats]:
    """Return the genes by descending score. Ties are shuffled, as an order by id has families."""
    all_scores = np.array([scores_by_gene.get(gene, np.nan) for gene in matrix.genes["gene_id"]])
    genes = np.random.default_rng(seed).permutation(np.flatnonzero(~np.isnan(all_scores)))
    genes = genes[np.argsort(-all_scores[genes], kind="stable")]
    return genes, all_scores[genes]


def _test_ranking(
    matrix: GeneSetMatrix,
    genes: Indices,
    scores: Floats,
    rows: Indices,
    sets: csr_array,
    settings: EnrichSettings,
) -> tuple[list[Term], Ranking]:
    result, aspects = run_gsea(scores, sets, settings.seed), matrix.terms["aspect"][rows]
    fdrs = np.ones(len(rows))
    for aspect in set(aspects):
        fdrs[aspects == aspect] = adjust_p_values(result.p_value[aspects == aspect])
    gene_ids, symbols = (matrix.genes[column][genes] for column in ("gene_id", "symbol"))
    terms, positions = [], dict[str, Indices]()
    # Among equal P-values, the stronger score comes first.
    for index in np.lexsort((-np.abs(result.normalised_score), result.p_value)).tolist():
        cells, score = slice(*sets.indptr[index : index + 2]), float(result.score[index])
        step, edge_size = (1 if score >= 0 else -1), int(result.edge_size[index])
        edge, term_id = (
            sets.indices[cells][::step][:edge_size],
            matrix.terms["term_id"][rows[index]],
        )
        positions[term_id] = sets.indices[cells]
        terms.append(
            {
                "term_id": term_id,
                "name": matrix.terms["name"][rows[index]],
                "aspect": aspects[index],
                "p_value": float(result.p_value[index]),
                "fdr": float(fdrs[index]),
                "enrichment_score": score,
                "normalised_score": float(result.normalised_score[index]),
                "study_count": edge_size,
                "background_count": len(positions[term_id]),
                "background_size": len(genes),
                "leading_edge": ", ".join(symbols[edge].tolist()),
                "predicted_count": sets.data[cells][::step][:edge_size].tolist().count(PREDICTED),
                "gene_ids": gene_ids[edge].tolist(),
            }
        )
    return terms, Ranking(scores, positions)
