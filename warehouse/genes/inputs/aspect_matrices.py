"""Loads a snapshot as sparse matrices, one set for each aspect."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from duckdb import DuckDBPyConnection
from pandas import DataFrame
from scipy.sparse import csr_array

from gowh.warehouse.genes.inputs.provider_registry import INPUT_PROVIDERS, Provenances
from gowh.warehouse.genes.inputs.snapshots import SnapshotInput
from gowh.warehouse.genes.methods.interface import MethodInputs
from gowh.warehouse.jobs.matrix_index import MatrixIndex
from gowh.warehouse.kernels.arrays import Indices, find_nonempty_rows
from gowh.warehouse.settings import ScopeSettings
from gowh.warehouse.store.steps import fetch_step_arrays, register_frames

# Terms that some gene of the species has; every live term; terms of three or more genes.
TermSet = Literal["species", "all", "common"]


@dataclass(frozen=True)
class AspectMatrices:
    """One aspect of a snapshot. `genes` and `terms` index the rows and the columns from 0."""

    aspect: str
    genes: DataFrame
    terms: DataFrame
    known: csr_array
    ruled_out: csr_array
    # The columns that a taxon constraint forbids for the species.
    forbidden_terms: Indices
    context: MethodInputs

    def select_rows(self, rows: Indices) -> AspectMatrices:
        genes = self.genes.iloc[rows].assign(gene=np.arange(len(rows)))
        context = replace(self.context, gene_ids=genes["gene_id"].tolist())
        known, ruled_out = self.known[rows], self.ruled_out[rows]
        return replace(self, genes=genes, known=known, ruled_out=ruled_out, context=context)

    def select_annotated_genes(self) -> AspectMatrices:
        return self.select_rows(find_nonempty_rows(self.known))

    def select_annotated_pairs(self) -> csr_array:
        """Return the pairs that a row of any evidence implies. It needs the input `annotations`."""
        data = self.context.provided["annotations"]
        return csr_array(data.count_propagated(data.snapshot.rows).sign())

    def register_relations(self, con: DuckDBPyConnection) -> AbstractContextManager[None]:
        """Expose the relations `gene_index` and `term_index` to SQL during the block."""
        return register_frames(con, gene_index=self.genes, term_index=self.terms)


class SnapshotMatrices(NamedTuple):
    """`aspects` has those in which a gene has a term. Without any, `matrix_index` is None."""

    aspects: Sequence[AspectMatrices]
    matrix_index: MatrixIndex | None


def load_snapshot_matrices(
    con: DuckDBPyConnection,
    snapshot: SnapshotInput,
    scope: ScopeSettings,
    term_set: TermSet,
    provenances: Provenances = frozendict(),
    *,
    ignored_term: str | None = None,
    merge_accessions: bool = True,
    reference_snapshots: Sequence[str] = (),
) -> SnapshotMatrices:
    """Load the aspects and the evidence set of `scope`, and the inputs of `provenances`.

    Rows directly on `ignored_term` are not known. A matrix row is a gene or, without
    `merge_accessions`, an accession. The terms of `reference_snapshots` count as the species',
    and an aspect then needs no known term.
    """
    accessions, genes, terms, known_pairs, ruled_out_pairs, forbidden = fetch_step_arrays(
        con,
        "genes/stage_matrices",
        snapshot=snapshot.name,
        release=snapshot.release,
        evidence=scope.evidence,
        aspects=list(scope.aspects),
        term_set=term_set,
        ignored_term=ignored_term,
        merge_accessions=merge_accessions,
        reference_snapshots=list(reference_snapshots),
        taken_on=snapshot.taken_on,
    )
    if not len(terms["term"] if reference_snapshots else known_pairs["gene"]):
        return SnapshotMatrices([], None)
    index = MatrixIndex(con, snapshot.release, genes, terms, accessions)
    known, ruled_out = index.build_matrix(known_pairs), index.build_matrix(ruled_out_pairs)
    is_forbidden = np.isin(terms["term"], forbidden["term"])
    provided = {
        name: INPUT_PROVIDERS[name].load_arrays(con, snapshot, provenance, index)
        for name, provenance in provenances.items()
    }
    aspects = []
    for aspect in scope.aspects:
        columns = index.find_columns(aspect)
        aspect_known = known[:, columns]
        if not (aspect_known.shape[1] if reference_snapshots else aspect_known.nnz):
            continue
        term_ids = terms["term_id"][columns]
        context = MethodInputs(
            parents=index.parents[columns, columns],
            ic=terms["ic"][columns],
            gene_ids=genes["gene_id"].tolist(),
            term_ids=term_ids.tolist(),
            aspect=aspect,
            provided={name: data[aspect] for name, data in provided.items()},
        )
        term_index = DataFrame({"term": np.arange(len(term_ids)), "term_id": term_ids})
        aspects.append(
            AspectMatrices(
                aspect,
                index.genes,
                term_index,
                aspect_known,
                ruled_out[:, columns],
                np.flatnonzero(is_forbidden[columns]),
                context,
            )
        )
    return SnapshotMatrices(aspects, index)
