"""Functional similarity between genes: the nearest to one gene, or all pairs of a list."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from duckdb import DuckDBPyConnection
from pandas import DataFrame, concat
from scipy.sparse import csr_array

from gowh.warehouse.analysis.settings import SimilaritySettings, load_gene_columns
from gowh.warehouse.catalog.gene_lookup import GeneColumns, find_gene, find_listed_genes
from gowh.warehouse.catalog.names import PRESENT, check_evidence_set
from gowh.warehouse.errors import InvalidDataError, StateError
from gowh.warehouse.jobs.matrix_index import MatrixIndex
from gowh.warehouse.kernels.arrays import Floats, Indices, find_nonempty_rows
from gowh.warehouse.kernels.set_similarity import TermGraph, compute_set_similarity
from gowh.warehouse.log import log
from gowh.warehouse.store.database import open_read_only
from gowh.warehouse.store.steps import fetch_column, fetch_step_arrays

MAX_LISTED_GENES = 5000
# The precision of float32 term similarities. Rounding also makes equal similarities tie.
DECIMAL_COUNT = 6


def compute_similarity(database: Path, settings: SimilaritySettings) -> DataFrame:
    if settings.genes is None:
        return _find_similar_genes(database, str(settings.gene), settings)
    return _compare_gene_pairs(database, load_gene_columns(settings.genes), settings)


def _find_similar_genes(database: Path, query_text: str, settings: SimilaritySettings) -> DataFrame:
    """Return the most similar other genes of the same species and object class, by aspect."""
    tables = []
    with open_read_only(database) as con:
        gene = find_gene(con, query_text, settings.species)
        other_ids = fetch_column(
            con,
            "SELECT gene_id FROM gene WHERE taxon_id = ? AND locus_id != ? "
            "AND accession_rank = 1 AND object_class = ? ORDER BY gene_id",
            *(gene["taxon_id"], gene["locus_id"], gene["object_class"]),
        )
        gene_ids = [gene["locus_id"], *other_ids]
        for aspect, genes, sets, graph in load_term_sets(con, gene["species"], gene_ids, settings):
            if genes["gene_id"].iloc[0] != gene["locus_id"] or len(genes) < 2:
                continue
            [values] = compute_set_similarity(graph, sets[:1], sets[1:], settings.measure)
            values = values.round(DECIMAL_COUNT)
            nearest = np.argsort(-values, kind="stable")[: settings.top]
            table = _build_table(
                aspect, genes, np.zeros_like(nearest), nearest + 1, values[nearest]
            )
            tables.append(table.assign(rank=np.arange(len(nearest)) + 1))
    if not tables:
        raise StateError(f"{gene['symbol']} has no term to compare {_describe_scope(settings)}.")
    return concat(tables, ignore_index=True)


def _compare_gene_pairs(
    database: Path, columns: GeneColumns, settings: SimilaritySettings
) -> DataFrame:
    """Return each pair of the listed genes once, in each aspect in which both have a term."""
    if (entry_count := max(map(len, columns.values()))) > MAX_LISTED_GENES:
        raise InvalidDataError(
            f"The list has {entry_count:,} genes; the limit is {MAX_LISTED_GENES:,}."
        )
    tables = []
    with open_read_only(database) as con:
        matches = find_listed_genes(con, columns, settings.species)
        species, gene_ids = matches[0]["species"], [gene["locus_id"] for gene in matches]
        for aspect, genes, sets, graph in load_term_sets(con, species, gene_ids, settings):
            if missing_count := len(gene_ids) - len(genes):
                log.warning(
                    f"{missing_count} of the {len(gene_ids)} genes have no {aspect} term "
                    "to compare."
                )
            values = compute_set_similarity(graph, sets, sets, settings.measure)
            first, second = np.triu_indices(len(genes), k=1)
            pair_values = values[first, second].round(DECIMAL_COUNT)
            tables.append(_build_table(aspect, genes, first, second, pair_values))
    if not sum(map(len, tables)):
        raise StateError(f"No two of the genes have a term to compare {_describe_scope(settings)}.")
    return concat(tables, ignore_index=True)


def load_term_sets(
    con: DuckDBPyConnection, species: str, gene_ids: list[str], settings: SimilaritySettings
) -> Iterator[tuple[str, DataFrame, csr_array, TermGraph]]:
    """Yield each aspect, its annotated genes in the order of `gene_ids`, their terms, the graph."""
    check_evidence_set(con, settings.evidence)
    parameters = vars(settings) | {"species": species, "gene_ids": gene_ids}
    genes, terms, known_pairs, disjoint_pairs = fetch_step_arrays(
        con, "similar/stage_term_sets", **parameters
    )
    if not len(known_pairs["gene"]):
        return
    index = MatrixIndex(con, PRESENT, genes, terms)
    all_known = index.build_matrix(known_pairs)
    for aspect in settings.aspects:
        columns = index.find_columns(aspect)
        known = all_known[:, columns]
        if not len(rows := find_nonempty_rows(known)):
            continue
        disjoint = [
            (term - columns.start, other_term - columns.start, path_length)
            for term, other_term, path_length in zip(*disjoint_pairs.values(), strict=True)
            if columns.start <= term < columns.stop
        ]
        parents, ancestors = index.parents[columns, columns], index.ancestors[columns, columns]
        graph = TermGraph(parents, ancestors, terms["ic"][columns], disjoint)
        yield aspect, index.genes.iloc[rows], known[rows], graph


def _build_table(
    aspect: str, genes: DataFrame, first: Indices, second: Indices, values: Floats
) -> DataFrame:
    ids, symbols = genes["gene_id"].array, genes["symbol"].array
    return DataFrame(
        {
            "aspect": aspect,
            "gene_id": ids.take(first),
            "symbol": symbols.take(first),
            "other_gene_id": ids.take(second),
            "other_symbol": symbols.take(second),
            "similarity": values,
        }
    )


def _describe_scope(settings: SimilaritySettings) -> str:
    return f"in {', '.join(settings.aspects)} under evidence '{settings.evidence}'"
