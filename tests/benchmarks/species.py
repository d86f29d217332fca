"""Fits the coefficients of the species model: python -m tests.benchmarks.species DIRECTORY."""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

import gowh
from gowh.warehouse.kernels.logistic import fit_logistic_regression
from gowh.warehouse.kernels.threads import collect_in_threads
from gowh.warehouse.papers.cache import BUNDLED_CALIBRATION_PATH
from gowh.warehouse.papers.knowledge_base_loader import load_knowledge_base
from gowh.warehouse.papers.methods.index import Index
from gowh.warehouse.papers.methods.interface import iterate_batches
from gowh.warehouse.papers.methods.knowledge_base import Paper
from gowh.warehouse.papers.query_papers import convert_record, read_records
from gowh.warehouse.papers.species.loader import load_species
from gowh.warehouse.papers.species.model import COEFFICIENTS_PATH, SpeciesModel
from tests.benchmarks.held_out_papers import ensure_complete_warehouse, find_part

# The species whose papers a simulated warehouse has. The others are loaded without papers.
CONFIGURATIONS = (
    ("human", "arabidopsis", "mouse", "fly", "zebrafish", "yeast"),
    ("human", "arabidopsis"),
    ("human", "fly", "yeast"),
    *((name,) for name in ("human", "arabidopsis", "mouse", "fly", "yeast")),
    (),
)
QUERY_COUNT = 4000
# The corpus has no curated paper of an unloaded sibling, such as rat or rice. These substitutions
# make some from the papers of one species, at about half of that species' number.
SUBSTITUTIONS = {
    "mouse": {r"\b(?:[Mm]ouse|[Mm]urine)\b": "rat", r"\b[Mm]ice\b": "rats"},
    "arabidopsis": {r"(?:Arabidopsis|A\.) ?thaliana|Arabidopsis": "rice", r"\bAt(?=[A-Z])": "Os"},
    "yeast": {r"(?:Saccharomyces |S\. )?cerevisiae|budding yeast": "fission yeast"},
}


def build_sibling_papers(papers, labels, species_names):
    """Yield each second paper that has one species, with a sibling's name in place of its own."""
    for paper, is_curated in zip(papers[::2], labels[::2], strict=True):
        substitutions = SUBSTITUTIONS.get(species_names[is_curated.argmax()], {})
        title, abstract = paper.title, paper.abstract
        for pattern, name in substitutions.items():
            title, abstract = re.sub(pattern, name, title), re.sub(pattern, name, abstract)
        if is_curated.sum() == 1 and abstract != paper.abstract:
            yield paper._replace(title=title, abstract=abstract)


def collect_examples(knowledge_base, species, names, sampling_weights, rng):
    """Yield the features and labels of each of `names`, for training papers of all species."""
    is_curated = species.papers.toarray() > 0
    is_train = np.array([find_part(paper.paper_id) == "train" for paper in knowledge_base.papers])
    has_papers = np.isin(species.names, names)
    rows = np.flatnonzero(is_train & is_curated[has_papers].any(axis=0))
    subset = knowledge_base.select_papers(rows)
    index = Index(subset)
    model = SpeciesModel(
        species._replace(papers=species.papers[:, rows] * has_papers[:, None]), subset.papers
    )
    weights = sampling_weights * is_train
    query_rows = rng.choice(len(weights), QUERY_COUNT, p=weights / weights.sum())
    papers = [knowledge_base.papers[row] for row in query_rows]
    # In this corpus only Arabidopsis papers lack titles, so a third of all lose theirs.
    papers[::3] = [Paper(paper.paper_id, abstract=paper.abstract) for paper in papers[::3]]
    negatives = list(map(convert_record, read_records(BUNDLED_CALIBRATION_PATH)))[::5]
    negatives += build_sibling_papers(papers, is_curated.T[query_rows], species.names)
    labels = np.vstack([is_curated.T[query_rows], np.zeros((len(negatives), len(has_papers)))])

    def compute_table(batch):
        features = model.compute_features(index.vectorise_papers(batch))
        return list(features), np.stack(np.broadcast_arrays(*features.values()), axis=2)

    feature_names, tables = zip(
        *collect_in_threads(compute_table, iterate_batches(papers + negatives)), strict=True
    )
    for column, name in enumerate(species.names):
        if name in names or not names:
            yield name, feature_names[0], np.concatenate(tables)[:, column], labels[:, column]


def fit_coefficients(directory):
    with gowh.connect(ensure_complete_warehouse(directory, 2019)) as con:
        knowledge_base = load_knowledge_base(con, None)
        species = load_species(con, knowledge_base)
        cited_counts = dict(
            con.sql("SELECT species, count(*) FROM paper_species GROUP BY ALL").fetchall()
        )
    # The corpus has 44% of human's cited papers but 9% of fly's. These weights restore GO's ratios.
    coverages = species.papers.sum(axis=1) / [cited_counts[name] for name in species.names]
    sampling_weights = 1 / (species.papers.toarray() * coverages[:, None]).max(axis=0)
    examples, rng = defaultdict(list), np.random.default_rng(0)
    for names in CONFIGURATIONS:
        for name, *example in collect_examples(
            knowledge_base, species, names, sampling_weights, rng
        ):
            examples[name if name in ("human", "mouse") else "other"].append(example)
    coefficients = {}
    for group, group_examples in sorted(examples.items()):
        feature_names, tables, labels = zip(*group_examples, strict=True)
        values = fit_logistic_regression(np.concatenate(tables), np.concatenate(labels))
        coefficients[group] = dict(zip(feature_names[0], values.round(2).tolist(), strict=True))
    COEFFICIENTS_PATH.write_text(json.dumps(coefficients, indent=2) + "\n")


if __name__ == "__main__":
    fit_coefficients(Path(sys.argv[1]))
