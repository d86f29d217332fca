"""Downloads GO's taxon constraints, with the groupings and the lineages that they refer to."""

import os
from pathlib import Path

from gowh.warehouse.errors import GowhError
from gowh.warehouse.log import log
from gowh.warehouse.sources.downloads import web
from gowh.warehouse.sources.downloads.go import CURRENT_RELEASE_URL
from gowh.warehouse.sources.downloads.validation import validate_download

# GO's source repository, as its releases are not documented to include the lineages.
SOURCE_URL = "https://raw.githubusercontent.com/geneontology/go-ontology/master/src"
FILE_NAMES = {
    "taxon-constraints": "go-computed-taxon-constraints.obo",
    "taxon-groupings": "go-taxon-groupings.obo",
    "taxon-lineages": "ncbitaxon_import.obo",
}


def download_taxon_files() -> list[Path]:
    """Return the valid files. A failure is a warning, so that it does not block the annotations."""
    paths = []
    try:
        for format_name, file_name in FILE_NAMES.items():
            root_url = web.get_base_url("GOWH_GO_URL", CURRENT_RELEASE_URL)
            if format_name == "taxon-lineages" and not os.getenv("GOWH_GO_URL"):
                root_url = SOURCE_URL
            path = web.download_file(f"{root_url}/ontology/imports/{file_name}")
            validate_download(path, format_name)
            paths.append(path)
    except GowhError as error:
        log.warning(f"GO's taxon constraints were not updated: {error}")
    return paths
