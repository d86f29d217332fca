"""Downloads GO and species' annotations, current or archived."""

import csv
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

from gowh.warehouse.errors import NotFoundError, build_unknown_name_error
from gowh.warehouse.log import log
from gowh.warehouse.resources import DATA_DIRECTORY
from gowh.warehouse.sources.downloads import web
from gowh.warehouse.sources.obo import find_release_date
from gowh.warehouse.sources.taxa import find_known_species, list_known_species
from gowh.warehouse.sources.text import read_chunks

CURRENT_RELEASE_URL = "https://current.geneontology.org"
# An archive directory is dated days to weeks after its ontology and annotation files.
MAX_PUBLICATION_DELAY_DAYS = 45
FILE_RENAME_DATE = date(2026, 6, 19)
# The earliest archives have only the later entries of this list.
ONTOLOGY_FILES = ("go-basic.obo", "go.obo", "gene_ontology.obo")
FILE_NAME_PATTERN = re.compile(r"([A-Z0-9]{3,5})-(uniprot|mod)", re.IGNORECASE)


def resolve_species_name(requested_name: str) -> str:
    """Return the short name for a short name, Latin name or taxon id.

    A GO file name, such as PLAF7-uniprot, is returned with its case normalised.
    """
    if match := FILE_NAME_PATTERN.fullmatch(requested_name):
        return f"{match[1].upper()}-{match[2].lower()}"
    if species := find_known_species(requested_name.strip().lower()):
        return species.name
    known_names = sorted(known_species.name for known_species in list_known_species())
    error = build_unknown_name_error("species", requested_name, known_names, limit=len(known_names))
    raise NotFoundError(
        f"{error} For another species, give its GO file name, such as PLAF7-uniprot."
    )


def download_go_files(
    species: Sequence[str], release: date | None, uniprot_species: Collection[str]
) -> list[Path]:
    """Return the paths of the ontology and then of each species' annotations.

    For `uniprot_species`, the file with UniProt ids is preferred.
    """
    if release:
        archive_url = web.get_base_url("GOWH_GO_ARCHIVE_URL", "https://release.geneontology.org")
        release = _find_archive_date(archive_url, release)
        root_url = f"{archive_url}/{release}"
    else:
        root_url = web.get_base_url("GOWH_GO_URL", CURRENT_RELEASE_URL)
    ontology_urls = [
        f"{root_url}/ontology/{name}" for name in ONTOLOGY_FILES[: 3 if release else 1]
    ]
    annotation_urls = [
        [
            f"{root_url}/annotations/{path}.gaf.gz"
            for path in _list_annotation_paths(name, release, name in uniprot_species)
        ]
        for name in species
    ]
    try:
        return list(map(_download_first_available, [ontology_urls, *annotation_urls]))
    except web.ServerUnreachableError as error:
        urls = [web.redact_url(candidates[0]) for candidates in (ontology_urls, *annotation_urls)]
        names = " ".join(url.rpartition("/")[2] for url in urls)
        raise web.ServerUnreachableError(
            f"{error} On another machine, download {' '.join(urls)} and then run: gowh load {names}"
        ) from None
    except web.RemoteFileNotFoundError as error:
        advice = f" {web.redact_url(root_url).rpartition('/')[0]} lists the dates of the releases."
        raise web.RemoteFileNotFoundError(f"{error}{advice if release else ''}") from None


def _find_archive_date(archive_url: str, requested_date: date) -> date:
    """Return the date of the directory that was published with files of `requested_date`."""
    # The download reports an unreachable archive, with the URLs to download manually.
    with suppress(web.ServerUnreachableError):
        if any(
            web.check_file_exists(f"{archive_url}/{requested_date}/ontology/{name}")
            for name in ONTOLOGY_FILES
        ):
            return requested_date
        for delay_days in range(1, MAX_PUBLICATION_DELAY_DAYS + 1):
            archive_date = requested_date + timedelta(delay_days)
            if web.check_file_exists(
                url := f"{archive_url}/{archive_date}/ontology/{ONTOLOGY_FILES[0]}"
            ):
                return _check_archive_date(url, archive_date, requested_date)
    return requested_date


def _check_archive_date(ontology_url: str, archive_date: date, requested_date: date) -> date:
    first_chunk = next(read_chunks(web.download_file(ontology_url)))
    if (ontology_date := find_release_date(first_chunk)) and ontology_date > requested_date:
        raise NotFoundError(
            f"GO's archive has no release of {requested_date}. "
            f"The next is --release {archive_date}, with the ontology of {ontology_date}."
        )
    log.info("The files of %s are in the archive's release %s", requested_date, archive_date)
    return archive_date


def _list_annotation_paths(species: str, release: date | None, prefer_uniprot: bool) -> list[str]:
    file_names = read_species_files().get(species, {"file": species})
    if not release or release >= FILE_RENAME_DATE:
        default_path = f"gaf/{file_names['file']}"
        first_path = default_path.replace("-mod", "-uniprot") if prefer_uniprot else default_path
        return list(dict.fromkeys([first_path, default_path]))
    if not (legacy_path := file_names.get("file_before_2026_06")):
        raise NotFoundError(
            f"GO's releases before {FILE_RENAME_DATE} have no known file name for {species}."
        )
    return [legacy_path]


def _download_first_available(urls: list[str]) -> Path:
    errors = []
    for url in urls:
        try:
            return web.download_file(url)
        except web.RemoteFileNotFoundError as error:
            errors.append(error)
    raise errors[0]


def read_species_files() -> dict[str, dict[str, str]]:
    """Return the names of each species' files on the servers of GO, NCBI and UniProt."""
    with (DATA_DIRECTORY / "annotation_files.csv").open(encoding="utf-8") as lines:
        return {row["species"]: row for row in csv.DictReader(lines)}
