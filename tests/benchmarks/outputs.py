"""Benchmarks of exports. See genes.py for their interface."""

import shutil
import sys
from functools import partial

import gowh
from tests.benchmarks.timing import (
    DATA_DIRECTORY,
    GOWH_EXECUTABLE,
    measure_median_seconds,
    print_resource_usage,
    run_command,
)

PANDAS_SCRIPT = (
    "import duckdb, sys; duckdb.connect(sys.argv[1], read_only=True).sql(sys.argv[2]).df().{}"
)


def ensure_predictions(db):
    """Return the path of a copy of `db` that has papers and predictions."""
    predicted_db = db.with_name("predicted.duckdb")
    if not predicted_db.exists():
        shutil.copyfile(db, predicted_db)
        gowh.load(
            [
                DATA_DIRECTORY / f"literature/{name}.jsonl.gz"
                for name in ("publications", "titles_only")
            ],
            db=predicted_db,
        )
        run_command(GOWH_EXECUTABLE, "--db", predicted_db, "predict")
    return predicted_db


def benchmark_export(db, _files):
    predicted_db, target = ensure_predictions(db), db.with_name("exported")
    query = "FROM gene_prediction LIMIT 1_000_000"

    def build_command(source, file_format):
        return (
            GOWH_EXECUTABLE,
            "--db",
            predicted_db,
            "export",
            source,
            target,
            "--format",
            file_format,
            "--force",
        )

    for file_format in ("csv", "parquet", "xlsx", "cafa"):
        print_resource_usage(f"a million rows as {file_format}", *build_command(query, file_format))
    print_resource_usage(
        "ten million rows as csv", *build_command(f"FROM ({query}), range(10)", "csv")
    )
    peer_command = (
        sys.executable,
        "-c",
        PANDAS_SCRIPT.format("to_csv(sys.argv[3], index=False)"),
        predicted_db,
        query,
        target,
    )
    yield (
        "gowh export, csv",
        "pandas",
        *measure_median_seconds(
            3,
            partial(run_command, *build_command(query, "csv")),
            partial(run_command, *peer_command),
        ),
    )


TASKS = (benchmark_export,)
