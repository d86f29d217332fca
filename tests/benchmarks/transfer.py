"""Trains and measures the transfer model: python -m tests.benchmarks.transfer TASK WAREHOUSE

bundle    trains data/transfer_model.json.gz on five species of 2019
held-out  scores each species from its sequences, with a model that was trained without it

WAREHOUSE is created if it is absent. It keeps the sequence search between tasks.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from pandas import DataFrame
from scipy.sparse import csr_array, diags_array

from gowh.warehouse.genes.inputs.aspect_matrices import load_snapshot_matrices
from gowh.warehouse.genes.inputs.provider_registry import find_input_provenances, prepare_inputs
from gowh.warehouse.genes.inputs.ranker_provider import TRANSFER_MODEL_PATH
from gowh.warehouse.genes.inputs.snapshots import find_snapshot_inputs
from gowh.warehouse.genes.methods.interface import MethodInputs
from gowh.warehouse.genes.methods.learned.transfer import TransferScorer
from gowh.warehouse.genes.methods.learned.transfer_features import TransferFeatures
from gowh.warehouse.genes.methods.learned.trees import (
    MAX_TERM_BITS,
    MIN_TERM_WEIGHT,
    NEGATIVE_SAMPLING_RATE,
    Sample,
    train_trees,
)
from gowh.warehouse.genes.methods.other_species_data import Homologues, OtherSpeciesData
from gowh.warehouse.genes.ranker_file import serialise_ranker
from gowh.warehouse.jobs.execution import Executor
from gowh.warehouse.kernels import cafa
from gowh.warehouse.kernels.arrays import (
    find_nonempty_rows,
    normalise_rows,
    select_sparse_top_k_per_row,
    select_voters,
)
from gowh.warehouse.kernels.hierarchy import propagate_max_to_ancestors
from gowh.warehouse.kernels.threads import collect_in_threads
from gowh.warehouse.settings import ScopeSettings
from gowh.warehouse.store.database import open_read_only
from gowh.warehouse.store.steps import fetch_arrays, fetch_column
from tests.benchmarks.ranker import LABEL_DATE, load_files, parse_arguments

PATTERNS = (
    "ontology/go_2019-*",
    *(f"annotations/goa_{name}_2019-*" for name in ("arabidopsis", "fly", "human", "mouse")),
    "annotations/sgd_yeast_2019-*",
    "sequences/*.gz",
    "id_maps/mod_gene_to_uniprot*",
)
TESTED_SPECIES = ("fly", "arabidopsis", "yeast")
TREE_PARAMETERS, ROUND_COUNT = {"max_depth": 5, "eta": 0.15, "min_child_weight": 300}, 100
INCREASING_FEATURES = (
    *(
        "vote",
        "close_vote",
        "family_vote",
        "domain_vote",
        "implied",
        "priority",
        "supporting_species",
    ),
    *("species_vote", "direct_vote", "row_support", "term_weight", "term_bit_score"),
    *("frequency", "related_frequency", "min_frequency", "related_presence", "conservation"),
)
GENES_PER_SETTING, TESTED_GENE_COUNT = 250, 2000
BAND_EDGES = (0.1, 0.2, 0.3, 0.5, 0.7, 1)
# The pairs that a row of the snapshot implies on LABEL_DATE, by experiment or by InterPro2GO.
PAIRS_QUERY = """
SELECT DISTINCT gene, term
FROM annotation_at($snapshot)
JOIN accession_index USING (gene_id)
JOIN term_ancestor_at($snapshot) USING (term_id)
JOIN term_index ON term_index.term_id = ancestor_id
WHERE NOT is_negated AND written_term_id != 'GO:0005515' AND CASE
    WHEN $is_truth THEN evidence IN (SELECT unnest(evidence_in('experimental')))
        AND annotated_on <= $label_date
    ELSE evidence = 'IEA' AND with_from LIKE '%InterPro:%'
END
"""
SEQUENCED_GENES_QUERY = "SELECT gene FROM gene_index SEMI JOIN sequence_gene_at(?) USING (gene_id)"


class Case(NamedTuple):
    """One aspect of a species. `genes` have a sequence and an experimental term."""

    species: str
    context: MethodInputs
    others: OtherSpeciesData
    hits: Homologues
    truth: csr_array
    domain_terms: csr_array
    genes: np.ndarray


def load_cases(db):
    with open_read_only(db) as con:
        snapshots = find_snapshot_inputs(con, ScopeSettings())
    return [case for snapshot in snapshots for case in load_species(db, snapshot)]


def load_species(db, snapshot):
    with open_read_only(db) as con:
        # Yeast's file is six weeks older than the others. No row after LABEL_DATE is read.
        [date] = fetch_column(con, "SELECT max(taken_on) FROM snapshot")
        names = ["other_species", "homologues"]
        provenances = find_input_provenances(con, replace(snapshot, taken_on=date), names)
    prepare_inputs(db, replace(snapshot, taken_on=date), provenances, Executor())
    references = provenances["other_species"].list_snapshots()
    with open_read_only(db) as con:
        aspects, index = load_snapshot_matrices(
            con,
            replace(snapshot, taken_on=LABEL_DATE, is_uncurated=True),
            ScopeSettings(),
            "species",
            provenances,
            reference_snapshots=references,
        )
        with index.register_relations(con):
            parameters = {"snapshot": snapshot.name, "label_date": LABEL_DATE}
            truth, domain_terms = (
                index.build_matrix(
                    fetch_arrays(con.execute(PAIRS_QUERY, parameters | {"is_truth": is_truth}))
                )
                for is_truth in (True, False)
            )
            sequenced_genes = fetch_column(con, SEQUENCED_GENES_QUERY, snapshot.name)
    for matrices in aspects:
        columns, provided = index.find_columns(matrices.aspect), matrices.context.provided
        yield Case(
            snapshot.species,
            replace(matrices.context, provided={}),
            provided["other_species"],
            provided["homologues"],
            truth[:, columns],
            domain_terms[:, columns],
            np.intersect1d(find_nonempty_rows(truth[:, columns]), sequenced_genes),
        )


def list_references(case):
    return sorted({name.split("-")[0] for name in np.unique(case.others.snapshots)})


def build_features(case, references, inputs):
    """`inputs` is what the lab has besides sequences: none, domains or orthologues' terms."""
    is_kept = np.isin(np.char.partition(case.others.snapshots.astype(str), "-")[:, 0], references)
    mask = diags_array(is_kept, dtype=np.float32)
    others = replace(
        case.others,
        rows=case.others.rows.select_rows(is_kept[case.others.rows.gene]),
        domain_terms=csr_array(mask @ case.others.domain_terms),
    )
    hits = Homologues(*(csr_array(matrix @ mask) for matrix in case.hits))
    implied = csr_array(case.truth.shape, dtype=np.float32)
    if inputs == "domains":
        implied = case.domain_terms
    elif inputs == "orthologues":  # As eggNOG-mapper does, unite the terms of the closest hits.
        voters = select_sparse_top_k_per_row(hits.bit_score, 3)
        implied = csr_array((voters @ others.count_propagated(others.rows)).sign())
    else:
        others = replace(others, family_similarity=others.family_similarity * 0)
    return TransferFeatures(case.context, others, hits, implied)


def sample_case(case, excluded_species):
    """Sample pairs under several sets of references, as users load different ones."""
    rng = np.random.default_rng(0)
    references = [name for name in list_references(case) if name != excluded_species]
    # Most new species have no reference as close as mouse is to human.
    distant = [name for name in references if {name, case.species} != {"human", "mouse"}]
    settings = [
        *((distant, inputs) for inputs in ("none", "none", "domains", "orthologues")),
        (references, rng.choice(["none", "domains"])),
        ([rng.choice(references)], "none"),
    ]
    for species, inputs in settings:
        features = build_features(case, species, inputs)
        genes = np.sort(rng.permutation(case.genes)[:GENES_PER_SETTING])
        row, term, table = features.select_candidates(genes)
        labels = case.truth[genes].toarray()[row, term] > 0
        weights = MIN_TERM_WEIGHT + np.minimum(features.term_features["bits"][term], MAX_TERM_BITS)
        weights[~labels] /= NEGATIVE_SAMPLING_RATE
        is_kept = labels | (rng.random(len(labels)) < NEGATIVE_SAMPLING_RATE)
        yield Sample(
            table[is_kept],
            labels[is_kept],
            weights[is_kept],
            features.feature_names,
            INCREASING_FEATURES,
        )


def train_model(cases, excluded_species=None):
    """`excluded_species` is neither a labelled species nor a reference."""
    samples = [
        sample
        for case in cases
        if case.species != excluded_species
        for sample in sample_case(case, excluded_species)
    ]
    return train_trees(samples, TREE_PARAMETERS, ROUND_COUNT)


def compute_accretion(truth, parents):
    has_all_parents = (truth @ parents.T).tocoo()
    is_complete = has_all_parents.data == parents.sum(axis=1)[has_all_parents.col]
    parent_counts = np.bincount(has_all_parents.col[is_complete], minlength=truth.shape[1])
    return np.maximum(np.log2((parent_counts + 1) / (truth.sum(axis=0) + 1)), 0)


def compute_f_micro(scores, truth, accretion):
    counts = cafa.count_predictions(scores, truth, truth, accretion)
    sample = np.ones((1, len(scores)))
    return cafa.compute_metrics(counts, truth.sum(axis=1), truth @ accretion, sample)["f_micro_w"][
        0
    ]


def measure_calibration(scores, truth):
    """Return the fraction of true pairs over the mean score, in each band of scores."""
    band, is_true = np.digitize(scores, BAND_EDGES), truth.toarray() > 0
    return {
        f"from {edge}": is_true[band == index].mean() / scores[band == index].mean()
        for index, edge in enumerate(BAND_EDGES[:-1], start=1)
        if np.count_nonzero(band == index) >= 100
    }


def evaluate_case(case, model, inputs, references=None):
    genes = np.sort(np.random.default_rng(1).permutation(case.genes)[:TESTED_GENE_COUNT])
    features = build_features(case, references or list_references(case), inputs)
    truth, parents = case.truth[genes], case.context.parents
    bit_scores = select_voters(case.hits.bit_score[genes], features.terms)
    best_hits = select_sparse_top_k_per_row(bit_scores, 1)
    scores = {
        "learned": propagate_max_to_ancestors(
            TransferScorer(features, model).score(genes), parents
        ),
        "homology": (normalise_rows(bit_scores) @ features.terms).toarray(),
        # The hit's identity is the score, which is the BLAST baseline of CAFA.
        "best_hit": (best_hits.sign() * case.hits.identity[genes] @ features.terms).toarray(),
    }
    # Suggestions, enrichment and exports omit the genes without a homologue.
    has_hits = np.diff(case.hits.weight[genes].indptr) > 0
    scores["with_hits"] = scores["learned"] * has_hits[:, None]
    accretion = compute_accretion(case.truth, parents)
    return {
        "species": case.species,
        "inputs": inputs,
        "aspect": case.context.aspect,
        **{name: compute_f_micro(values, truth, accretion) for name, values in scores.items()},
        # Column 0 is the root, which every scored gene has.
        **measure_calibration(scores["learned"][:, 1:], truth[:, 1:]),
    }


def evaluate_held_out_species(cases):
    models = collect_in_threads(lambda species: train_model(cases, species), TESTED_SPECIES)
    rows = DataFrame(
        evaluate_case(case, model, inputs)
        for species, model in zip(TESTED_SPECIES, models, strict=True)
        for case in cases
        if case.species == species
        for inputs in ("none", "domains")
    )
    means = rows.groupby(["inputs", "species"])[
        ["learned", "with_hits", "homology", "best_hit"]
    ].mean()
    means = means.eval("over_homology = learned / homology\nover_best_hit = learned / best_hit")
    for table in rows, means, means.groupby("inputs").mean():
        print(table.round(3).to_string())


def train_bundled_model(cases):
    TRANSFER_MODEL_PATH.write_bytes(serialise_ranker(train_model(cases), LABEL_DATE)[0])


TASKS = {"bundle": train_bundled_model, "held-out": evaluate_held_out_species}

if __name__ == "__main__":
    arguments = parse_arguments(__doc__, TASKS)
    load_files(arguments.warehouse, PATTERNS)
    TASKS[arguments.task](load_cases(arguments.warehouse))
