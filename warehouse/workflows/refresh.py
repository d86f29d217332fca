"""The refresh job: fetch, load, check, predict, and write the reports and exports.

Each stage derives its remaining work from the warehouse, not from the previous stage. A refresh
therefore does nothing if no input is new, and a retry or a later refresh completes a failed one.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gowh.warehouse.catalog.fetch import download_species, load_downloads
from gowh.warehouse.catalog.load import load_files
from gowh.warehouse.catalog.pubmed import fetch_papers, list_cited_pmids
from gowh.warehouse.errors import GowhError
from gowh.warehouse.genes.predict import find_prediction_inputs
from gowh.warehouse.jobs.execution import Executor
from gowh.warehouse.jobs.records import RunInput, find_run, record_run
from gowh.warehouse.jobs.runner import run_job
from gowh.warehouse.papers.knowledge_base_loader import find_knowledge_base_inputs
from gowh.warehouse.papers.settings import SuggestSettings
from gowh.warehouse.settings import Settings
from gowh.warehouse.sources.downloads.web import invalidate_cache_on_error
from gowh.warehouse.store.database import acquire_job_lock, open_read_only, open_write_transaction
from gowh.warehouse.store.steps import Rows, get_utc_timestamp, run_step
from gowh.warehouse.workflows.outputs import write_outputs
from gowh.warehouse.workflows.settings import Workflow
from gowh.warehouse.workflows.watched_directory import list_watched_files

NEW_RUN_PREFIX = "saved as run"


class SummaryRow(NamedTuple):
    step: str
    subject: str
    outcome: str


def run_refresh(database: Path, workflow: Workflow, executor: Executor) -> Rows:
    """Return a row for each step. `run_id` is an earlier run's if there was nothing to do."""
    started_at = get_utc_timestamp()
    # Concurrent refreshes would each do the same remaining work.
    with acquire_job_lock(database, "refresh"):
        rows, directory_error = _load_inputs(database, workflow, executor)
        names = [row.subject for row in rows]
        rows = rows or [SummaryRow("load", str(workflow.folder), "no files yet")]
        checks, all_species = executor.run_task("check", partial(_check_inputs, database, names))
        rows += checks
        for species in all_species:
            refresh_species = partial(_refresh_species, database, workflow, species, executor)
            rows += executor.run_subflow(f"species-{species}", refresh_species)
        if workflow.papers:
            refresh_papers = partial(_refresh_papers, database, workflow, executor)
            rows += executor.run_subflow("papers", refresh_papers)
        if directory_error:
            raise directory_error
        message = " ".join(check.outcome for check in checks) or None
        inputs, run_id = _find_equivalent_run(database, workflow, names, message)
        has_changes = not run_id or any(row.outcome.startswith(NEW_RUN_PREFIX) for row in rows)
        write = partial(
            write_outputs, database, workflow, all_species, only_missing=not has_changes
        )
        rows += [SummaryRow(*output, "written") for output in executor.run_task("outputs", write)]
        if has_changes:
            with open_write_transaction(database) as con:
                status = "held" if checks else "completed"
                run_id = record_run(con, workflow, inputs, started_at, status, message)
    summary = Rows(["run_id", *SummaryRow._fields], [(run_id, *row) for row in rows])
    executor.publish_summary(workflow.name, summary)
    return summary


def _load_inputs(
    database: Path, workflow: Workflow, executor: Executor
) -> tuple[list[SummaryRow], GowhError | None]:
    """Return the loaded files, and any error of the directory, which must not block the species."""
    rows = []
    if workflow.species:
        downloads = executor.run_task(
            "fetch", partial(download_species, database, workflow.species)
        )
        with invalidate_cache_on_error(downloads.go_files):
            summary = executor.run_task("load", partial(load_downloads, database, downloads))
        rows += _convert_load_summary("load", summary)
    try:
        if workflow.folder and (files := list_watched_files(workflow.folder)):
            summary = executor.run_task(
                "load", partial(load_files, database, files, is_unattended=True)
            )
            rows += _convert_load_summary("load", summary)
    except GowhError as error:
        return rows, error
    return rows, None


def _convert_load_summary(step: str, summary: Rows) -> list[SummaryRow]:
    return [SummaryRow(step, row["name"], row["outcome"]) for row in summary.to_records()]


def _check_inputs(database: Path, names: list[str]) -> tuple[list[SummaryRow], list[str]]:
    """Return a row for each of `names` that was held back, and the species of all of them."""
    with open_read_only(database) as con:
        checks = run_step(con, "workflows/select_failed_checks", names=names).values
        species = run_step(con, "workflows/select_workflow_species", names=names).values
    return [SummaryRow("check", *check) for check in checks], [name for (name,) in species]


def _refresh_species(
    database: Path, workflow: Workflow, species: str, executor: Executor
) -> list[SummaryRow]:
    settings = workflow.build_predict_settings(species)

    def predict_if_outdated() -> list[SummaryRow]:
        with open_read_only(database) as con:
            inputs = find_prediction_inputs(con, settings)
            [(snapshot, _)] = inputs.snapshots
            run_id = find_run(con, settings, inputs.run_inputs)
            ledger: Sequence[Sequence[str]] = ()
            if not run_id:
                ledger = run_step(con, "workflows/select_ledger", taxon_id=snapshot.taxon_id).values
        outcome = _run_unless_current(database, settings, run_id, executor)
        return [
            *(SummaryRow("ledger", *row) for row in ledger),
            SummaryRow("predict", snapshot.name, outcome),
        ]

    return executor.run_task("predict", predict_if_outdated)


def _refresh_papers(database: Path, workflow: Workflow, executor: Executor) -> list[SummaryRow]:
    def fetch_cited_papers() -> list[SummaryRow]:
        summaries = fetch_papers(database, list_cited_pmids(database))
        return [row for summary in summaries for row in _convert_load_summary("papers", summary)]

    def suggest_if_outdated() -> list[SummaryRow]:
        settings = SuggestSettings()
        with open_read_only(database) as con:
            if not run_step(con, "papers/select_candidate_papers", with_curated=False).values:
                return []
            run_id = find_run(con, settings, find_knowledge_base_inputs(con))
        outcome = _run_unless_current(database, settings, run_id, executor)
        return [SummaryRow("suggest", "uncurated papers", outcome)]

    # A workflow that only watches a directory uses no network.
    rows = executor.run_task("fetch", fetch_cited_papers) if workflow.species else []
    return rows + executor.run_task("suggest", suggest_if_outdated)


def _run_unless_current(
    database: Path, settings: Settings, current_run_id: int | None, executor: Executor
) -> str:
    if current_run_id:
        return f"up to date since run {current_run_id}"
    return f"{NEW_RUN_PREFIX} {run_job(database, settings, executor).to_records()[0]['run_id']}"


def _find_equivalent_run(
    database: Path, workflow: Workflow, names: list[str], message: str | None
) -> tuple[list[RunInput], int | None]:
    """Return the refresh's inputs, and the workflow's latest run if it had those and `message`."""
    with open_read_only(database) as con:
        rows = run_step(con, "workflows/select_inputs", names=names, papers=workflow.papers).values
        inputs = [RunInput(*row) for row in rows]
        run_id = find_run(con, workflow, inputs)
        runs = run_step(con, "workflows/find_equivalent_run", run_id=run_id, message=message).values
        return inputs, run_id if runs else None
