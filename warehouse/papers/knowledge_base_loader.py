"""Loads the knowledge base of the paper methods from the warehouse."""

from collections.abc import Iterable

import numpy as np
from duckdb import DuckDBPyConnection

from gowh.warehouse.catalog.names import find_species
from gowh.warehouse.errors import StateError
from gowh.warehouse.jobs.matrices import build_hierarchy_matrices, build_pair_matrix
from gowh.warehouse.jobs.records import RunInput
from gowh.warehouse.kernels.arrays import Indices
from gowh.warehouse.kernels.set_similarity import TermGraph
from gowh.warehouse.papers.methods.interface import Exponents
from gowh.warehouse.papers.methods.knowledge_base import KnowledgeBase, Paper, Terms
from gowh.warehouse.store.steps import fetch_column, fetch_step_arrays, run_step

# The knowledge base's rows of the train, validation and test papers.
Partition = dict[str, Indices]


def find_knowledge_base_inputs(con: DuckDBPyConnection) -> list[RunInput]:
    """Return the files that a knowledge base is built from. Their order affects its content."""
    inputs = [RunInput(*row) for row in run_step(con, "papers/select_inputs").values]
    if not any(run_input.kind == "release" for run_input in inputs):
        raise StateError("This needs a complete GO release; `gowh load` one, such as go-basic.obo.")
    return inputs


def build_knowledge_base_key(con: DuckDBPyConnection, species: str | None) -> object:
    """Return values that determine the knowledge base of `species`, without loading it."""
    return (
        [(run_input.kind, run_input.sha256) for run_input in find_knowledge_base_inputs(con)],
        fetch_column(con, "SELECT name FROM snapshot WHERE is_present ORDER BY 1"),
        fetch_column(con, "SELECT list_sort(evidence_in('direct'))"),
        fetch_column(con, "SELECT sha256 FROM internal.present_taxon_file ORDER BY 1"),
        species,
    )


def resolve_species(con: DuckDBPyConnection, name: str | None) -> str | None:
    return None if name is None else find_species(con, name)


def load_knowledge_base(con: DuckDBPyConnection, species: str | None) -> KnowledgeBase:
    term_columns, ancestor_pairs, paper_columns, label_pairs = fetch_step_arrays(
        con, "papers/stage_knowledge_base", species=species
    )
    paper_ids, has_text = paper_columns["paper_id"], paper_columns["has_text"]
    term_count = len(term_columns["term"])
    terms = Terms(
        ids=term_columns["term_id"].tolist(),
        names=term_columns["name"].tolist(),
        descriptions=term_columns["description"].tolist(),
        aspects=term_columns["aspect"].astype(str),
        is_root=term_columns["is_root"],
        is_do_not_annotate=term_columns["is_do_not_annotate"],
        graph=TermGraph(*build_hierarchy_matrices(ancestor_pairs, term_count), term_columns["ic"]),
    )
    papers = load_papers(con, paper_ids[has_text])
    labels = build_pair_matrix(label_pairs, (len(paper_ids), term_count))
    textless_ids = paper_ids[~has_text].tolist()
    return KnowledgeBase(papers, labels[: len(papers)], terms, textless_ids, labels[len(papers) :])


def load_papers(con: DuckDBPyConnection, paper_ids: Iterable[str]) -> list[Paper]:
    """Return the loaded papers among `paper_ids`, each once, in that order."""
    # One string is much faster to bind than a list.
    lines = "\n".join(dict.fromkeys(paper_ids))
    return [Paper(*row) for row in run_step(con, "papers/select_papers", paper_ids=lines).values]


def find_indices(ids: Iterable[str], indexed_ids: Iterable[str]) -> Indices:
    """Return the index of each of `ids` in `indexed_ids`, or -1."""
    indices = {indexed_id: index for index, indexed_id in enumerate(indexed_ids)}
    return np.array([indices.get(each_id, -1) for each_id in ids], dtype=np.int32)


def find_paper_rows(knowledge_base: KnowledgeBase, paper_ids: Iterable[str]) -> Indices:
    selected_ids = set(paper_ids)
    return np.flatnonzero([paper.paper_id in selected_ids for paper in knowledge_base.papers])


def load_splits(
    con: DuckDBPyConnection, knowledge_base: KnowledgeBase, species: str | None, seed: int
) -> dict[str, Partition]:
    """Return the hash split and the year split of `knowledge_base`."""
    papers = run_step(con, "papers/select_splits", species=species, seed=seed).to_records()
    return {
        split: {
            part: find_paper_rows(
                knowledge_base,
                (paper["paper_id"] for paper in papers if paper[f"{split}_part"] == part),
            )
            for part in ("train", "validation", "test")
        }
        for split in ("hash", "year")
    }


def load_tuned_exponents(con: DuckDBPyConnection, species: str | None) -> Exponents:
    """Return the exponents of the latest `gowh tune` for `species`, else the defaults."""
    rows = run_step(con, "papers/select_tuned_exponents", species=species).values
    return Exponents(**{row[0]: row[1] for row in rows})
