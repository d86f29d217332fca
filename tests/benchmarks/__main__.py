"""Times gowh and its peers, in one run: python -m tests.benchmarks [TASK]..."""

import argparse
import os
import tempfile
from pathlib import Path

from gowh.cli.printing import print_rows
from tests.benchmarks import (
    backtests,
    commands,
    enrichment,
    genes,
    history,
    outputs,
    papers,
    web_pages,
)
from tests.benchmarks.timing import DATA_DIRECTORY, GOWH_EXECUTABLE, run_command

TASKS = {
    task.__name__.removeprefix("benchmark_"): task
    for module in (genes, enrichment, backtests, papers, web_pages, outputs, history, commands)
    for task in module.TASKS
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("tasks", nargs="*", help=f"any of {', '.join(TASKS)}; by default all")
parser.add_argument("--obo", type=Path, default=DATA_DIRECTORY / "ontology/go_2019-01-27.obo.gz")
parser.add_argument(
    "--gaf", type=Path, default=DATA_DIRECTORY / "annotations/goa_human_2019-01.gaf.gz"
)
arguments = parser.parse_args()

with tempfile.TemporaryDirectory() as directory:
    os.environ["GOWH_CACHE"] = directory
    db, files = Path(directory, "gowh.duckdb"), [arguments.obo, arguments.gaf]
    run_command(GOWH_EXECUTABLE, "--db", db, "load", *files)
    rows = [row for name in arguments.tasks or TASKS for row in TASKS[name](db, files)]
print_rows(
    ["task", "peer", "seconds", "peer_seconds", "peer / ours"],
    [(*row, row[3] / row[2]) for row in rows],
)
