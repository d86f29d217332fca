"""Scores papers in batches, each with an input file and a result file."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from gowh.warehouse.jobs.execution import Executor
from gowh.warehouse.jobs.pickles import load_pickle, save_pickle
from gowh.warehouse.kernels.threads import limit_blas_threads
from gowh.warehouse.papers.cache import load_model
from gowh.warehouse.papers.methods.interface import iterate_batches
from gowh.warehouse.papers.methods.knowledge_base import Paper
from gowh.warehouse.papers.settings import SuggestSettings
from gowh.warehouse.papers.suggester import Suggester, Suggestion
from gowh.warehouse.papers.worklist.rows import WorklistRow
from gowh.warehouse.store.disk import create_temporary_directory

PAPERS_PER_TASK = 512


@dataclass(frozen=True)
class Batch:
    """Any worker that can read the two files can score it."""

    # The file of a Suggester, or of a WorklistRanker, which also returns the worklist's rows.
    model_path: Path
    papers_path: Path
    top: int
    aspects: Sequence[str]

    @property
    def result_path(self) -> Path:
        return self.papers_path.with_suffix(".part")


def suggest_in_batches(
    model_path: Path, papers: list[Paper], settings: SuggestSettings, executor: Executor
) -> tuple[list[Suggestion], list[WorklistRow]]:
    with create_temporary_directory() as directory, limit_blas_threads():
        batches = []
        for index, batch_papers in enumerate(iterate_batches(papers, PAPERS_PER_TASK)):
            save_pickle(papers_path := directory / f"{index}.pickle", batch_papers)
            batches.append(Batch(model_path, papers_path, settings.top, settings.aspects))
        executor.run_batches(score_batch, batches, "Scoring papers")
        suggestions, rows = zip(*(load_pickle(batch.result_path) for batch in batches), strict=True)
        return list(chain(*suggestions)), list(chain(*rows))


def load_suggester(model_path: Path) -> Suggester:
    model = load_model(model_path)
    return model if isinstance(model, Suggester) else model.suggester


def score_batch(batch: Batch) -> None:
    model, suggester = load_model(batch.model_path), load_suggester(batch.model_path)
    suggestions: list[Suggestion] = []
    rows: list[WorklistRow] = []
    for scored in map(suggester.score_papers, iterate_batches(load_pickle(batch.papers_path))):
        suggestions += suggester.suggest_terms(scored, batch.top, batch.aspects)
        if model is not suggester:
            rows += model.rank_rows(scored)
    save_pickle(batch.result_path, (suggestions, rows))
