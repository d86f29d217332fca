"""Downloads NCBI's gene_info, which maps a species' genes to Entrez and Ensembl ids."""

from collections.abc import Sequence
from pathlib import Path

from gowh.warehouse.errors import GowhError
from gowh.warehouse.log import log
from gowh.warehouse.sources.downloads import web
from gowh.warehouse.sources.downloads.go import read_species_files

DEFAULT_URL = "https://ftp.ncbi.nlm.nih.gov/gene/DATA/GENE_INFO"


def download_id_maps(species: Sequence[str]) -> dict[str, Path]:
    """Return the files by id map name. A failed download is a warning, not an error."""
    paths, errors, file_names = {}, dict[str, GowhError](), read_species_files()
    for name in species:
        if not (relative_path := file_names.get(name, {}).get("gene_info")):
            continue
        # An unreachable server is not retried for each species.
        if connection_errors := [
            e for e in errors.values() if isinstance(e, web.ServerUnreachableError)
        ]:
            errors[name] = connection_errors[0]
            continue
        try:
            root_url = web.get_base_url("GOWH_NCBI_GENE_URL", DEFAULT_URL)
            paths[f"{name}-ncbi-gene"] = web.download_file(
                f"{root_url}/{relative_path}.gene_info.gz"
            )
        except GowhError as error:
            errors[name] = error
    if errors:
        log.warning(
            f"The id map for Ensembl and Entrez ids was not downloaded for {', '.join(errors)}: "
            f"{next(iter(errors.values()))}"
        )
    return paths
