"""Installs the manual's example method as a package of its own."""

import re
import tomllib
from pathlib import Path

MANUAL = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text("utf-8")
REFERENCE = "gowh_cooccurrence:Cooccurrence"


def find_code_blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


def install_example(directory):
    """Write the files that pip would install into `directory`, and return it."""
    directory.mkdir(exist_ok=True)
    gene_method, _, paper_method = find_code_blocks("python")
    (directory / "gowh_cooccurrence.py").write_text(gene_method)
    (directory / "term_names.py").write_text(paper_method)
    project = tomllib.loads(find_code_blocks("toml")[0])["project"]
    metadata = directory / f"{project['name'].replace('-', '_')}-{project['version']}.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    (metadata / "entry_points.txt").write_text(
        "".join(
            f"[{group}]\n{name} = {reference}\n"
            for group, entries in project["entry-points"].items()
            for name, reference in entries.items()
        )
    )
    return directory
