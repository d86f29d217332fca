"""Plans the splits that the experiments need, and the results that each table compares."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from duckdb import DuckDBPyConnection

from gowh.warehouse.errors import StateError
from gowh.warehouse.kernels.arrays import Indices
from gowh.warehouse.log import log
from gowh.warehouse.papers.knowledge_base_loader import Partition, find_paper_rows, load_splits
from gowh.warehouse.papers.methods.knowledge_base import KnowledgeBase
from gowh.warehouse.papers.settings import PaperBenchmarkSettings
from gowh.warehouse.store.steps import run_step

MIN_SPECIES_FRACTION = 0.01


class SplitName(NamedTuple):
    """`strategy` is hash or year. `species`, if set, restricts the run's knowledge base."""

    strategy: str
    species: str | None = None


class Table(NamedTuple):
    """One comparison of methods on the papers in `rows`. `splits[0]` is the t-tests' reference."""

    experiment: str
    subset: str
    rows: Indices
    splits: list[SplitName]

    @property
    def view(self) -> str:
        return self.experiment if self.experiment in ("top-50", "no-protein-binding") else "plain"


def plan_experiments(
    con: DuckDBPyConnection,
    knowledge_base: KnowledgeBase,
    species: str | None,
    settings: PaperBenchmarkSettings,
) -> tuple[dict[SplitName, Partition], list[Table]]:
    """Return the splits and the tables for which `knowledge_base` has enough papers."""
    splits = {
        SplitName(strategy): partition
        for strategy, partition in load_splits(con, knowledge_base, species, settings.seed).items()
    }
    hash_partition, subsets = splits[SplitName("hash")], {}
    paper_count = sum(map(len, hash_partition.values()))
    for experiment, subset, paper_ids in run_step(
        con, "papers/select_subsets", species=species, seed=settings.seed
    ).values:
        subsets[experiment, subset] = subset_rows = find_paper_rows(knowledge_base, paper_ids)
        if experiment == "species":
            splits[SplitName("hash", subset)] = {
                part: np.intersect1d(rows, subset_rows) for part, rows in hash_partition.items()
            }

    def has_enough_papers(table: Table) -> bool:
        if table.experiment == "species" and len(table.rows) < MIN_SPECIES_FRACTION * paper_count:
            return False
        partition = splits[table.splits[0]]
        has_training_papers = len(partition["train"]) + len(partition["validation"]) > 0
        return has_training_papers and bool(np.isin(table.rows, partition["test"]).any())

    tables = list(filter(has_enough_papers, _build_tables(settings, splits, subsets)))
    if not tables:
        raise StateError(
            "The knowledge base has too few papers for --experiment "
            f"{', '.join(settings.experiments)}: each needs test papers and training papers. "
            "The view missing_paper lists the cited papers whose text is not loaded."
        )
    planned_experiments = {table.experiment for table in tables}
    if skipped := [name for name in settings.experiments if name not in planned_experiments]:
        log.warning(
            f"Skipped --experiment {', '.join(skipped)}: the papers lack the required titles, "
            "authors, species or years."
        )
    return {name: splits[name] for table in tables for name in table.splits}, tables


def _build_tables(
    settings: PaperBenchmarkSettings,
    splits: dict[SplitName, Partition],
    subsets: dict[tuple[str, str], Indices],
) -> Iterator[Table]:
    for experiment in settings.experiments:
        full_split = SplitName("year" if experiment == "year" else "hash")
        if experiment not in ("titles", "authors", "species"):
            yield Table(experiment, "all", splits[full_split]["test"], [full_split])
        for (subset_experiment, subset), rows in subsets.items():
            if subset_experiment == experiment:
                species_splits = [SplitName("hash", subset)] if experiment == "species" else []
                yield Table(experiment, subset, rows, [*species_splits, full_split])
