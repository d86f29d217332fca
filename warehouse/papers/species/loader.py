"""Loads the species of the present from the warehouse."""

from collections.abc import Sequence

import numpy as np
from duckdb import DuckDBPyConnection
from scipy.sparse import csr_array

from gowh.warehouse.papers.knowledge_base_loader import find_indices
from gowh.warehouse.papers.methods.knowledge_base import KnowledgeBase
from gowh.warehouse.papers.species.model import LoadedSpecies
from gowh.warehouse.store.steps import Arrays, fetch_step_arrays


def load_species(con: DuckDBPyConnection, knowledge_base: KnowledgeBase) -> LoadedSpecies:
    species, papers, gene_counts, forbidden_terms = fetch_step_arrays(con, "papers/select_species")

    def build_matrix(pairs: Arrays, ids: Sequence[str]) -> csr_array:
        rows, pair_ids, *counts = pairs.values()
        columns, values = find_indices(pair_ids, ids), counts[0] if counts else np.ones(len(rows))
        is_listed, shape = columns >= 0, (len(species["taxon_id"]), len(ids))
        return csr_array((values[is_listed], (rows[is_listed], columns[is_listed])), shape=shape)

    return LoadedSpecies(
        names=species["species"].tolist(),
        taxon_ids=species["taxon_id"],
        papers=build_matrix(papers, [paper.paper_id for paper in knowledge_base.papers]),
        gene_counts=build_matrix(gene_counts, knowledge_base.terms.ids),
        forbidden_terms=build_matrix(forbidden_terms, knowledge_base.terms.ids),
    )
