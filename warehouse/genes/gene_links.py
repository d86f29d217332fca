"""Selects the links to other species' genes that explain suggestions, and names missing inputs."""

from pandas import DataFrame, concat
from scipy.sparse import csr_array

from gowh.warehouse.genes.inputs.aspect_matrices import AspectMatrices
from gowh.warehouse.genes.inputs.provider_registry import Provenances
from gowh.warehouse.genes.inputs.snapshots import SnapshotInput
from gowh.warehouse.kernels.arrays import select_sparse_top_k_per_row
from gowh.warehouse.log import log
from gowh.warehouse.sources.downloads.go import read_species_files

STORED_LINK_COUNT = 6
# Weaker links share only a name word or a common domain, and explain nothing.
MIN_FAMILY_SIMILARITY = 0.4
REFERENCE_SPECIES = ("human", "mouse", "fly", "yeast", "arabidopsis")


def select_gene_links(matrices: AspectMatrices) -> DataFrame:
    """Return the rows of internal.gene_link, without run_id and taxon_id."""
    if not (others := matrices.context.provided.get("other_species")):
        return DataFrame()

    def list_links(weights: csr_array, identity: csr_array | None = None) -> DataFrame:
        pairs = select_sparse_top_k_per_row(weights, STORED_LINK_COUNT).tocoo()
        return DataFrame(
            {
                "gene_id": matrices.genes["gene_id"].to_numpy()[pairs.row],
                "other_snapshot": others.snapshots[pairs.col],
                "other_gene_id": others.gene_ids[pairs.col],
                "weight": pairs.data,
                "identity": float("nan") if identity is None else identity[pairs.row, pairs.col],
            }
        )

    family = list_links(others.family_similarity)
    links = [
        list_links(others.orthologues).assign(relation="orthologue"),
        family[family["weight"] >= MIN_FAMILY_SIMILARITY].assign(relation="family member"),
    ]
    if (hits := matrices.context.provided.get("homologues")) and hits.weight.nnz:
        links.append(list_links(hits.weight, hits.identity).assign(relation="homologue"))
    return concat(links)


def suggest_missing_inputs(snapshot: SnapshotInput, provenances: Provenances) -> None:
    """Name the download that would improve `learned`, if no other species is available."""
    if "other_species" not in provenances:
        own_species = [snapshot.species] if snapshot.species in read_species_files() else []
        species = " ".join(dict.fromkeys([*own_species, *REFERENCE_SPECIES]))
        log.warning(
            f"No other species is loaded as of {snapshot.name}. Predictions improve with "
            f"`gowh fetch {species} --sequences`."
        )
