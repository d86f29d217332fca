"""The fetch job: downloads from GO, UniProt or PubMed, and loads the files."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from gowh.warehouse.catalog.commands import REFERENCE_SPECIES, FetchSettings
from gowh.warehouse.catalog.load import load_files, summarise_load
from gowh.warehouse.catalog.proteomes import load_proteomes
from gowh.warehouse.catalog.pubmed import fetch_papers, list_cited_pmids
from gowh.warehouse.log import log
from gowh.warehouse.sources.downloads import go, ncbi_gene, uniprot
from gowh.warehouse.sources.downloads.taxon_files import download_taxon_files
from gowh.warehouse.sources.downloads.web import invalidate_cache_on_error
from gowh.warehouse.store.database import is_nonempty_file, open_read_only, open_write_transaction
from gowh.warehouse.store.steps import Rows, fetch_column, run_step


class Downloads(NamedTuple):
    go_files: list[Path]
    id_maps: dict[str, Path]


def fetch_data(database: Path, settings: FetchSettings) -> Rows:
    """Return a summary row for each loaded entry."""
    summaries: list[Rows] = []
    if settings.species or settings.references or settings.release:
        summaries += _fetch_species(database, settings)
    pmids = [*(settings.pmids or ()), *(list_cited_pmids(database) if settings.papers else ())]
    summaries += fetch_papers(database, list(dict.fromkeys(pmids)))
    if not summaries:
        log.warning("There are no papers to load.")
        with open_read_only(database) as con:
            return summarise_load(con, [], [])
    return Rows(summaries[0].columns, [row for rows in summaries for row in rows.values])


def _fetch_species(database: Path, settings: FetchSettings) -> list[Rows]:
    named_species = [go.resolve_species_name(name) for name in settings.species]
    references = [
        name for name in REFERENCE_SPECIES if settings.references and name not in named_species
    ]
    species = [*named_species, *references]
    # All downloads precede the first write, so that a failed one changes nothing.
    needs_proteomes = settings.sequences or settings.references
    proteomes = uniprot.download_proteomes(species) if needs_proteomes else {}
    downloads = download_species(database, species, settings.release)
    loaded_species = _list_species(database, "snapshot")
    with invalidate_cache_on_error(downloads.go_files):
        summaries = [load_downloads(database, downloads)]
    added_references = [name for name in references if name not in loaded_species]
    marked_species = _list_species(database, "history.reference_species")
    if added_references or set(named_species) & set(marked_species):
        with open_write_transaction(database) as con:
            run_step(
                con, "catalog/mark_reference_species", added=added_references, named=named_species
            )
    if proteomes:
        summaries.append(load_proteomes(database, proteomes))
    return summaries


def _list_species(database: Path, relation: str) -> list[str]:
    """Return the species that have a row in `relation`."""
    if not is_nonempty_file(database):
        return []
    with open_read_only(database) as con:
        return fetch_column(
            con, f"SELECT species FROM species SEMI JOIN {relation} USING (taxon_id)"
        )


def download_species(
    database: Path, species: Sequence[str], release: date | None = None
) -> Downloads:
    """Download into the cache. A species whose present has UniProt ids keeps that id space."""
    uniprot_species = []
    if is_nonempty_file(database):
        with open_read_only(database) as con:
            query = "SELECT species FROM snapshot WHERE is_present AND id_space = 'UniProtKB'"
            uniprot_species = fetch_column(con, query)
    names = [go.resolve_species_name(name) for name in species]
    go_files = go.download_go_files(names, release, uniprot_species)
    # The files are undated, so an archived release's would replace the current ones.
    taxon_files = [] if release else download_taxon_files()
    return Downloads(go_files + taxon_files, ncbi_gene.download_id_maps(names))


def load_downloads(database: Path, downloads: Downloads) -> Rows:
    return load_files(
        database, downloads.go_files, is_unattended=True, downloaded_id_maps=downloads.id_maps
    )
