"""Downloads UniProt's reference proteomes."""

from collections.abc import Sequence
from pathlib import Path

from gowh.warehouse.errors import NotFoundError
from gowh.warehouse.sources.downloads import web
from gowh.warehouse.sources.downloads.go import read_species_files, resolve_species_name
from gowh.warehouse.sources.downloads.validation import validate_download

# Unlike a stream of the REST API, these files have a length and a checksum that reveal truncation.
DEFAULT_URL = "https://ftp.uniprot.org/pub/databases/uniprot/current_release/knowledgebase"


def download_proteomes(species: Sequence[str]) -> dict[str, Path]:
    """Return the validated FASTA file of each of `species`, by the name of its sequence set."""
    root_url = web.get_base_url("GOWH_UNIPROT_URL", DEFAULT_URL)
    urls = {
        f"{row['species']}-proteome": f"{root_url}/reference_proteomes/{row['proteome']}.fasta.gz"
        for row in map(_find_species_files, species)
    }
    return {name: _download_proteome(url) for name, url in urls.items()}


def _find_species_files(requested_name: str) -> dict[str, str]:
    """Return the species' row. DROME-uniprot and DROME-mod name the same species."""
    name = resolve_species_name(requested_name)
    for row in read_species_files().values():
        if name == row["species"] or name.partition("-")[0] == row["file"].partition("-")[0]:
            return row
    raise NotFoundError(
        f"No reference proteome is known for {name}. Fetch it without --sequences, download its "
        "FASTA file from https://www.uniprot.org/proteomes and run `gowh load FILE`."
    )


def _download_proteome(url: str) -> Path:
    try:
        path = web.download_file(url)
    except web.ServerUnreachableError as error:
        raise web.ServerUnreachableError(
            f"{error} On another machine, download that file and then run: "
            f"gowh load {url.rpartition('/')[2]}"
        ) from None
    validate_download(path, "fasta")
    return path
