"""Checks and writes the reports and exports of a workflow."""

import glob
import os
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from gowh.warehouse.errors import GowhError, InvalidOptionError
from gowh.warehouse.outputs.exports.export import export_rows, stage_export
from gowh.warehouse.outputs.exports.settings import ExportSettings
from gowh.warehouse.outputs.exports.tables import get_column_types
from gowh.warehouse.outputs.reports.report import write_report
from gowh.warehouse.outputs.reports.settings import ReportSettings
from gowh.warehouse.sources.formats import has_input_extension
from gowh.warehouse.store.atomic_output import check_target
from gowh.warehouse.store.database import is_nonempty_file, open_read_only, open_write_transaction
from gowh.warehouse.store.disk import create_temporary_directory
from gowh.warehouse.store.steps import run_step
from gowh.warehouse.store.user_sql import enter_sandbox
from gowh.warehouse.workflows.settings import SPECIES_PLACEHOLDER, Workflow


def check_outputs(database: Path, workflow: Workflow, force: bool) -> None:
    """Reject outputs that would fail, or overwrite an unrelated file, in an unattended refresh."""
    for pattern, subject in workflow.reports.items():
        if subject not in ("overview", "run", "diff") and not subject.startswith("gene:"):
            raise InvalidOptionError(
                f"--report has the unknown subject '{subject}'. "
                "Choose from: overview, run, diff, gene:SYMBOL."
            )
        ReportSettings(pattern)  # Validates the extension.
        _require_species_placeholder(pattern, subject, workflow.species)
    _check_targets(database, workflow, force)
    if not workflow.exports:
        return
    with create_temporary_directory() as directory:
        if not is_nonempty_file(database):  # An empty warehouse has the same columns.
            with open_write_transaction(database := directory / "empty.duckdb", create=True):
                pass
        for pattern, source in workflow.exports.items():
            _check_export(database, pattern, source)


def _require_species_placeholder(pattern: str, subject: str, species: Sequence[str]) -> None:
    if subject in ("run", "diff") and len(species) > 1 and SPECIES_PLACEHOLDER not in pattern:
        raise InvalidOptionError(
            f"There is one {subject} report for each species ({', '.join(species)}), "
            f"so put {SPECIES_PLACEHOLDER} in its name."
        )


def _check_targets(database: Path, workflow: Workflow, force: bool) -> None:
    patterns, all_targets = [*workflow.reports, *workflow.exports], list[str]()
    for pattern in patterns:
        path = Path(pattern)
        if path.parent == workflow.folder and has_input_extension(path.name):
            raise InvalidOptionError(
                f"{pattern} is in the watched directory, so it would be loaded."
            )
        names = workflow.species or [SPECIES_PLACEHOLDER]
        targets = {pattern.replace(SPECIES_PLACEHOLDER, name) for name in names}
        for target in sorted(targets):
            check_target(database, Path(target), force)
        # A watched directory may add any species.
        if workflow.folder and SPECIES_PLACEHOLDER in pattern:
            wildcard = glob.escape(pattern).replace(SPECIES_PLACEHOLDER, "*")
            for existing_path in Path("/").glob(wildcard.lstrip("/")):
                check_target(database, existing_path, force)
            fixed_targets = (other for other in patterns if SPECIES_PLACEHOLDER not in other)
            targets.update(other for other in fixed_targets if fnmatchcase(other, wildcard))
        all_targets += map(os.path.realpath, targets)
    for target in all_targets:
        if all_targets.count(target) > 1:
            raise InvalidOptionError(f"Two outputs could be written to {target}. Rename one.")


def _check_export(database: Path, pattern: str, source: str) -> None:
    with open_read_only(database) as con, enter_sandbox(con, source):
        stage_export(con, ExportSettings(source, pattern))
        if SPECIES_PLACEHOLDER in pattern and "taxon_id" not in get_column_types(con, "exported"):
            raise InvalidOptionError(
                f"{SPECIES_PLACEHOLDER} needs a column taxon_id, which these rows lack."
            )


def write_outputs(
    database: Path, workflow: Workflow, all_species: list[str], only_missing: bool
) -> list[tuple[str, str]]:
    """Return the step and the path of each written file. Errors are raised after the last file."""
    written_files, errors = [], dict[Path, GowhError]()
    for step, sources in ("report", workflow.reports), ("export", workflow.exports):
        for pattern, source in sources.items():
            for species in all_species if SPECIES_PLACEHOLDER in pattern else [None]:
                target = Path(pattern.replace(SPECIES_PLACEHOLDER, species or ""))
                if only_missing and target.exists():
                    continue
                try:
                    if step == "export":
                        export_rows(
                            database, ExportSettings(source, target, species=species, force=True)
                        )
                    else:
                        _require_species_placeholder(pattern, source, all_species)
                        options = _find_report_options(database, source, species, all_species)
                        if options is None:
                            continue
                        options |= {"output": target, "force": True}
                        write_report(database, ReportSettings.from_values(options))
                except GowhError as error:
                    errors[target] = error
                else:
                    written_files.append((step, str(target)))
    if errors:
        message = " ".join(f"{target} is not written: {error}" for target, error in errors.items())
        raise type(next(iter(errors.values())))(message)
    return written_files


def _find_report_options(
    database: Path, subject: str, species: str | None, all_species: list[str]
) -> dict[str, object] | None:
    """Return None if `subject` has no data yet, such as a diff with only one snapshot."""
    if subject == "overview":
        return {}
    if not all_species:
        return None
    if subject.startswith("gene:"):
        return {"gene": subject.removeprefix("gene:"), "species": species}
    with open_read_only(database) as con:
        rows = run_step(con, "workflows/select_report_subjects", species=species or all_species[0])
    for run_id, old, new in rows.values:
        if subject == "run" and run_id:
            return {"run": run_id}
        if subject == "diff" and old:
            return {"diff": (old, new)}
    return None
