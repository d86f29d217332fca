"""The genes and their annotation rows, from which any one paper's rows can be hidden."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import Indices
from gowh.warehouse.kernels.set_similarity import TermGraph
from gowh.warehouse.papers.knowledge_base_loader import find_indices
from gowh.warehouse.papers.methods.knowledge_base import KnowledgeBase
from gowh.warehouse.papers.worklist.gene_names import GeneDictionary
from gowh.warehouse.store.steps import fetch_step_arrays

NO_PAPER = -1


class EvidenceGroup(IntEnum):
    EXPERIMENT = 0
    ELECTRONIC = 1
    PHYLOGENY = 2
    OTHER = 3


class AnnotationRows(NamedTuple):
    """Parallel arrays, sorted by gene. `paper` is a row of the knowledge base, or NO_PAPER."""

    gene: Indices
    term: Indices
    paper: Indices
    evidence_group: Indices
    # The code if it is in the evidence set `direct`, which labels papers; else "".
    direct_evidence: NDArray[np.str_]

    def select_rows(self, selection: NDArray[np.bool_] | Indices) -> AnnotationRows:
        return AnnotationRows(
            **{name: values[selection] for name, values in self._asdict().items()}
        )


class KnownTerms(NamedTuple):
    """Genes-by-terms matrices."""

    # The number of rows of each EvidenceGroup, and of all but EXPERIMENT.
    direct: list[csr_array]
    direct_non_experimental: csr_array
    # 1 if the gene has the term or a descendant.
    implied: csr_array
    implied_by_experiment: csr_array


@dataclass(frozen=True)
class GeneKnowledge:
    ids: Sequence[str]
    species: Sequence[int]
    full_names: Sequence[str]
    dictionary: GeneDictionary
    rows: AnnotationRows
    graph: TermGraph

    def select_labels(self) -> AnnotationRows:
        """Return the rows that label a paper of the knowledge base."""
        rows = self.rows
        return rows.select_rows((rows.paper != NO_PAPER) & (rows.direct_evidence != ""))

    def find_known_terms(self, genes: Indices, hidden_papers: Indices) -> KnownTerms:
        """Return the terms of each `genes[i]`, without any row that cites `hidden_papers[i]`."""
        genes = genes.astype(self.rows.gene.dtype)  # Otherwise searchsorted copies the rows.
        starts, ends = (np.searchsorted(self.rows.gene, genes, side) for side in ("left", "right"))
        owners = np.repeat(np.arange(len(genes)), lengths := ends - starts)
        indices = np.arange(len(owners)) + np.repeat(ends - np.cumsum(lengths), lengths)
        rows = self.rows.select_rows(indices)
        is_visible = (rows.paper == NO_PAPER) | (rows.paper != hidden_papers[owners])
        masks = (is_visible & (rows.evidence_group == group) for group in EvidenceGroup)
        experiment, *others = direct = [
            csr_array(
                (np.ones(mask.sum(), np.float32), (owners[mask], rows.term[mask])),
                shape=(len(genes), len(self.graph.ic)),
            )
            for mask in masks
        ]
        non_experimental = sum(others[1:], others[0])
        implied, by_experiment = (
            (counts @ self.graph.ancestors).sorted_indices().sign()
            for counts in (experiment + non_experimental, experiment)
        )
        return KnownTerms(direct, non_experimental, implied, by_experiment)


def load_gene_knowledge(
    con: DuckDBPyConnection, knowledge_base: KnowledgeBase, taxon_ids: Indices
) -> GeneKnowledge:
    genes, columns = fetch_step_arrays(
        con, "papers/select_gene_knowledge", taxon_ids=taxon_ids.tolist()
    )
    rows = AnnotationRows(
        gene=columns["gene"],
        term=find_indices(columns["term_id"], knowledge_base.terms.ids),
        paper=find_indices(
            columns["paper_id"], (paper.paper_id for paper in knowledge_base.papers)
        ),
        evidence_group=columns["evidence_group"].astype(np.int8),
        direct_evidence=columns["direct_evidence"].astype(str),
    )
    species, full_names = genes["species_index"].tolist(), genes["full_name"].tolist()
    return GeneKnowledge(
        ids=genes["locus_id"].tolist(),
        species=species,
        full_names=full_names,
        dictionary=GeneDictionary(species, genes["symbol"], genes["synonyms"], full_names),
        rows=rows.select_rows(rows.term >= 0),
        graph=knowledge_base.terms.graph,
    )
