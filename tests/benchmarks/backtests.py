"""Times scoring against cafaeval-protea."""

import json
import subprocess
import sys

import gowh
from tests.benchmarks.timing import (
    DATA_DIRECTORY,
    GOWH_EXECUTABLE,
    measure_median_seconds,
    run_command,
)

# cafaeval-protea has the import name of cafaeval, so it needs a separate directory and process.
PROTEA_SCRIPT = """
import json, sys
site_directory, kit, prediction_directory, truth = sys.argv[1:]
sys.path.insert(0, site_directory)
from cafaeval.evaluation import cafa_eval
table, _ = cafa_eval(
    f"{kit}/ontology.obo", prediction_directory, truth, ia=f"{kit}/weights.tsv",
    exclude=f"{kit}/known.tsv", n_cpu=2,
)
best = {"f": "max", "f_w": "max", "f_micro_w": "max", "s_w": "min"}
print(json.dumps(table.groupby("ns").agg(best).T.to_dict("list")))
"""
NAMESPACES = {"BP": "biological_process", "MF": "molecular_function", "CC": "cellular_component"}
ONTOLOGIES = (
    DATA_DIRECTORY / "ontology/go_2014-10-27.obo.gz",
    DATA_DIRECTORY / "ontology/go_2019-01-27.obo.gz",
)


def benchmark_score(db, _files):
    """Time scoring 50 `naive` terms per fly gene and aspect. gowh also computes the split."""
    task_db, kit, site_directory, prediction_directory = (
        db.with_name(name) for name in ("fly.duckdb", "kit", "site", "predictions")
    )
    install = [
        "uv",
        "pip",
        "install",
        "--python",
        sys.executable,
        "--no-deps",
        "--target",
        site_directory,
    ]
    run_command(*install, "cafaeval-protea==0.1.0", "pyarrow")
    gowh.load(*ONTOLOGIES, *sorted(DATA_DIRECTORY.glob("annotations/goa_fly_*")), db=task_db)
    old, new = gowh.sql("SELECT name FROM snapshot ORDER BY taken_on", db=task_db).name
    gowh.backtest(old, new, method="naive", kit=kit, db=task_db)
    prediction_directory.mkdir()
    prediction_run = gowh.predict(snapshot=old, method="naive", db=task_db)
    gowh.export(prediction_run.run_id, prediction_directory / "naive.cafa", db=task_db)
    truth = gowh.sql(
        "SELECT split_part(gene_id, ':', 2), term_id FROM backtest_truth(?, ?) "
        "WHERE knowledge = 'partial' AND is_scored",
        [old, new],
        db=task_db,
    )
    truth.to_csv(db.with_name("truth"), sep="\t", header=False, index=False)
    command = [
        sys.executable,
        "-c",
        PROTEA_SCRIPT,
        site_directory,
        kit,
        prediction_directory,
        db.with_name("truth"),
    ]
    peer_outputs = []
    times = measure_median_seconds(
        2,
        lambda: run_command(
            GOWH_EXECUTABLE, "--db", task_db, "score", prediction_directory / "naive.cafa"
        ),
        lambda: peer_outputs.append(subprocess.check_output(command, stderr=subprocess.DEVNULL)),
    )
    query = "FROM metric WHERE subset = 'partial' AND run_id = (SELECT max(run_id) FROM run)"
    metrics = gowh.sql(query, db=task_db).set_index(["aspect", "metric"]).value
    peer_metrics = json.loads(peer_outputs[0].splitlines()[-1])
    for index, metric in enumerate(("fmax", "fmax_w", "f_micro_w", "smin")):
        max_difference = max(
            abs(metrics[aspect, metric] - peer_metrics[name][index])
            for aspect, name in NAMESPACES.items()
        )
        print(f"{metric} differs by at most {max_difference:.1e}.")
    yield "gowh score", "cafaeval-protea", *times


TASKS = (benchmark_score,)
