"""Adds, lists, finds and removes the rows of `workflow`."""

import json
from pathlib import Path

from gowh.warehouse.catalog.names import check_evidence_set
from gowh.warehouse.errors import (
    GowhError,
    InvalidOptionError,
    StateError,
    build_unknown_name_error,
)
from gowh.warehouse.genes.method_registry import DEFAULT_METHOD
from gowh.warehouse.log import log
from gowh.warehouse.store.database import open_read_only, open_write_transaction
from gowh.warehouse.store.steps import Rows, fetch_column, fetch_rows, run_step
from gowh.warehouse.workflows.settings import (
    Workflow,
    WorkflowAddSettings,
    WorkflowListSettings,
    WorkflowRemoveSettings,
)
lazy from gowh.warehouse.sources.downloads.go import resolve_species_name
lazy from gowh.warehouse.workflows.outputs import check_outputs


def add_workflow(database: Path, workflow: WorkflowAddSettings) -> Rows:
    """Store `workflow`. Without species or a directory, it follows the species of its name."""
    if workflow.folder and not workflow.folder.is_dir():
        raise InvalidOptionError(f"--folder {workflow.folder} is not a directory.")
    try:
        names = workflow.species or ([] if workflow.folder else [workflow.name])
        workflow.species = list(dict.fromkeys(map(resolve_species_name, names)))
    except GowhError as error:
        if workflow.species:
            raise
        raise InvalidOptionError(
            f"Give --species or --folder, or name it for a species. {error}"
        ) from None
    if DEFAULT_METHOD not in workflow.list_methods():
        log.warning(f"gene_suggestion shows only {DEFAULT_METHOD}. Read these in gene_prediction.")
    check_outputs(database, workflow, workflow.force)
    with open_write_transaction(database, create=True) as con:
        check_evidence_set(con, workflow.evidence)
        if workflow.name in fetch_column(con, "SELECT name FROM workflow"):
            raise StateError(
                f"A workflow is named '{workflow.name}' already. To change it, first run "
                f"`gowh workflow remove {workflow.name}`."
            )
        values = json.loads(workflow.to_json())
        mappings = {key: json.dumps(value) for key, value in values.items() if type(value) is dict}
        run_step(con, "workflows/insert_workflow", **values | mappings)
        return run_step(con, "workflows/select_workflows")


def list_workflows(database: Path, _settings: WorkflowListSettings) -> Rows:
    with open_read_only(database) as con:
        return run_step(con, "workflows/select_workflows")


def remove_workflow(database: Path, settings: WorkflowRemoveSettings) -> Rows:
    find_workflow(database, settings.name)
    with open_write_transaction(database) as con:
        fetch_column(con, "DELETE FROM workflow WHERE name = ?", settings.name)
        return run_step(con, "workflows/select_workflows")


def load_workflows(database: Path) -> dict[str, Workflow]:
    with open_read_only(database) as con:
        rows = fetch_rows(con.execute("FROM workflow ORDER BY name")).to_records()
    for row in rows:
        row["method_parameters"] = json.loads(row["method_parameters"])
    return {row["name"]: Workflow.from_values(row) for row in rows}


def find_workflow(database: Path, name: str) -> Workflow:
    workflows = load_workflows(database)
    if name not in workflows:
        raise build_unknown_name_error("workflow", name, list(workflows))
    return workflows[name]


def require_checks_passed(refresh_summary: Rows) -> None:
    """Raise if a refresh held a file back, so that its scheduler reports a failure."""
    rows = refresh_summary.to_records()
    if messages := [row["outcome"] for row in rows if row["step"] == "check"]:
        raise StateError(" ".join(messages))
