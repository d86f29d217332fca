"""Builds warehouses that lack every annotation row of some papers, and lists those rows."""

import gzip
import hashlib
import re

import gowh
from tests.benchmarks.timing import DATA_DIRECTORY

ABSTRACT_PATHS = [
    DATA_DIRECTORY / f"literature/{name}.jsonl.gz"
    for name in ("publications", "publications_multispecies")
]
ONTOLOGY_NAMES = {2019: "go_2019-01-27", 2026: "go-basic_2026-07-26"}
GAF_NAMES = {
    2019: {
        **{name: f"goa_{name}_2019-01" for name in ("human", "arabidopsis", "mouse", "fly")},
        "zebrafish": "goa_zebrafish_2019-01",
        "yeast": "sgd_yeast_2019-01",
    },
    2026: {
        "human": "HUMAN-uniprot",
        "arabidopsis": "ARATH-mod",
        "fly": "DROME-mod",
        "yeast": "YEAST-mod",
        "ecoli": "ECOLI-mod",
    },
}
CURATED_ROWS_QUERY = """
SELECT DISTINCT paper_id, species, locus_id AS gene_id, term_id, evidence
FROM paper_annotation
JOIN gene USING (taxon_id, gene_id)
SEMI JOIN knowledge_base USING (paper_id)
"""


def get_ontology_path(year):
    return DATA_DIRECTORY / f"ontology/{ONTOLOGY_NAMES[year]}.obo.gz"


def get_gaf_path(year, species):
    return DATA_DIRECTORY / f"annotations/{GAF_NAMES[year][species]}.gaf.gz"


def ensure_complete_warehouse(directory, year):
    """Return the warehouse of all species of `year` and all abstracts."""
    if not (db := directory / f"all-{year}.duckdb").exists():
        gaf_paths = [get_gaf_path(year, species) for species in GAF_NAMES[year]]
        gowh.load(get_ontology_path(year), *gaf_paths, *ABSTRACT_PATHS, db=db)
    return db


def find_part(paper_id, seed=0):
    """Return the paper's part in the hash split, as the view paper_split does."""
    bucket = int(hashlib.md5(f"{seed}:{paper_id}".encode()).hexdigest()[:8], 16) % 100
    return "test" if bucket < 13 else "validation" if bucket < 26 else "train"


def build_held_out_warehouse(db, year, species_names, hidden_ids):
    """Load `species_names` without any row that cites one of `hidden_ids`, and all abstracts."""
    gaf_paths = [db.with_name(f"{db.stem}-{species}.gaf") for species in species_names]
    for species, path in zip(species_names, gaf_paths, strict=True):
        with gzip.open(get_gaf_path(year, species), "rt") as lines, path.open("w") as output:
            output.writelines(
                line for line in lines if hidden_ids.isdisjoint(re.findall(r"PMID:\d+", line))
            )
    gowh.load(get_ontology_path(year), *gaf_paths, *ABSTRACT_PATHS, db=db)
