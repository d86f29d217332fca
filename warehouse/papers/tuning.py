"""Chooses GOTA's exponents on validation papers."""

from pathlib import Path

import numpy as np
from duckdb import DuckDBPyConnection
from pandas import DataFrame

from gowh.warehouse.errors import StateError
from gowh.warehouse.jobs.records import record_run
from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.kernels.ranked_lists import (
    compute_exact_metrics,
    compute_paired_t_test_p_value,
    select_top_terms,
)
from gowh.warehouse.log import log
from gowh.warehouse.papers.knowledge_base_loader import (
    find_knowledge_base_inputs,
    load_knowledge_base,
    load_splits,
    resolve_species,
)
from gowh.warehouse.papers.methods import features
from gowh.warehouse.papers.methods.index import Index
from gowh.warehouse.papers.methods.interface import Exponents, iterate_batches
from gowh.warehouse.papers.methods.knowledge_base import KnowledgeBase
from gowh.warehouse.papers.settings import TuneSettings
from gowh.warehouse.store.database import open_read_only, open_write_transaction
from gowh.warehouse.store.steps import Rows, get_utc_timestamp, insert_frame

EXPONENT_GRID = (0, 1, 2, 3, 4, 6, 8, 12, 16)
ROUND_COUNT = 2
MAX_VALIDATION_PAPERS = 1000
# A change must be significant on the validation papers, or a small knowledge base would overfit.
MAX_P_VALUE = 0.1


def tune_exponents(database: Path, settings: TuneSettings) -> Rows:
    """Tune on the hash split, and store the exponents for `gowh suggest`."""
    started_at = get_utc_timestamp()
    with open_read_only(database) as con:
        inputs, species = find_knowledge_base_inputs(con), resolve_species(con, settings.species)
        knowledge_base = load_knowledge_base(con, species)
        partition = load_splits(con, knowledge_base, species, settings.seed)["hash"]
    exponents = choose_exponents(knowledge_base, partition["train"], partition["validation"])
    with open_write_transaction(database) as con:
        run_id = record_run(con, settings, inputs, started_at)
        record_exponents(con, run_id, None, species, exponents)
    rows = zip(Exponents._fields, Exponents(), exponents, strict=True)
    return Rows(["run_id", "feature", "default", "exponent"], [(run_id, *row) for row in rows])


def record_exponents(
    con: DuckDBPyConnection,
    run_id: int,
    experiment: str | None,
    species: str | None,
    exponents: Exponents,
) -> None:
    rows = DataFrame({"feature": Exponents._fields, "exponent": exponents})
    insert_frame(
        con, "tuned_exponent", rows.assign(run_id=run_id, experiment=experiment, species=species)
    )


def choose_exponents(
    knowledge_base: KnowledgeBase, train_rows: Indices, validation_rows: Indices
) -> Exponents:
    """Maximise gota's MRR@10 plus recall@10 by coordinate ascent over EXPONENT_GRID."""
    if not (len(train_rows) and len(validation_rows)):
        raise StateError(
            "Tuning needs training and validation papers, and the split of the knowledge base "
            f"gives {len(train_rows)} and {len(validation_rows)}. The view missing_paper lists "
            "the papers to load."
        )
    log.info("Tuning the exponents")
    validation_rows = np.random.default_rng(0).permutation(validation_rows)[:MAX_VALIDATION_PAPERS]
    evaluator = _ExponentEvaluator(knowledge_base, train_rows, validation_rows)
    best_exponents = Exponents()
    default_metrics = best_metrics = evaluator.compute_metrics(best_exponents)
    for feature in Exponents._fields * ROUND_COUNT:
        candidate = max(
            (best_exponents._replace(**{feature: value}) for value in EXPONENT_GRID),
            key=lambda exponents: evaluator.compute_metrics(exponents).sum(),
        )
        metrics = evaluator.compute_metrics(candidate)
        p_value = compute_paired_t_test_p_value((metrics - best_metrics).sum(axis=0))
        if p_value is not None and p_value < MAX_P_VALUE:
            best_exponents, best_metrics = candidate, metrics
    default_mrr, default_recall = default_metrics.mean(axis=1)
    mrr, recall = best_metrics.mean(axis=1)
    log.warning(
        f"On {len(validation_rows):,} validation papers, tuning changes MRR@10 from "
        f"{default_mrr:.3f} to {mrr:.3f}, and recall@10 from {default_recall:.3f} to {recall:.3f}."
    )
    return best_exponents


class _ExponentEvaluator:
    """Caches the validation papers' features, so that a trial computes only their products."""

    def __init__(
        self, knowledge_base: KnowledgeBase, train_rows: Indices, validation_rows: Indices
    ) -> None:
        index = Index(knowledge_base.select_papers(train_rows))
        # Only the terms of the training papers can receive a vote.
        self.terms = np.unique(index.labels.indices)
        self.train_labels = index.labels[:, self.terms]
        self.validation_labels = knowledge_base.labels[validation_rows]
        papers = [knowledge_base.papers[row] for row in validation_rows]
        self.feature_batches = [
            (
                features.compute_paper_features(index, queries, queries.query_rows),
                np.ascontiguousarray(
                    features.compute_term_features(index, queries)[:, :, self.terms]
                ),
            )
            for queries in map(index.vectorise_papers, iterate_batches(papers))
        ]
        self.metrics_cache: dict[Exponents, Floats] = {}

    def compute_metrics(self, exponents: Exponents) -> Floats:
        """Return MRR@10 (row 0) and recall@10 (row 1) for each validation paper."""
        if exponents not in self.metrics_cache:
            rankings = []
            for paper_features, term_features in self.feature_batches:
                weights = features.compute_neighbour_weights(paper_features, exponents)
                votes = (weights @ self.train_labels).toarray()
                scores = votes * features.compute_term_weights(term_features, exponents)
                rankings.append(select_top_terms(scores, 10))
            ranking = np.concatenate(rankings)
            metrics = compute_exact_metrics(
                np.where(ranking < 0, -1, self.terms[ranking]), self.validation_labels
            )
            self.metrics_cache[exponents] = np.stack(
                [metrics["mrr"][:, -1], metrics["recall"][:, -1]]
            )
        return self.metrics_cache[exponents]
