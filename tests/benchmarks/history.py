"""Benchmarks of a warehouse with many releases and snapshots. See genes.py for their interface."""

import gzip
import random
import re
import shutil
from functools import partial

import gowh
from tests.benchmarks.timing import (
    GOWH_EXECUTABLE,
    measure_median_seconds,
    print_resource_usage,
    run_command,
    time_call,
)

MONTH_COUNT = 24
QUERIES = {
    "a gene's rows": "FROM annotation WHERE symbol = 'TP53'",
    "rows by evidence": "SELECT evidence, count(DISTINCT gene_id) FROM annotation GROUP BY ALL",
    "a term's genes": "SELECT symbol FROM gene_term WHERE term_id = 'GO:0006915'",
    "terms by name": "FROM term WHERE name LIKE '%kinase%'",
    "a term's ancestors": "FROM term_ancestor WHERE term_id = 'GO:0006915'",
    "information content": "SELECT avg(corpus_ic) FROM information_content",
    "papers' labels": "SELECT count(*) FROM paper_label",
}


def benchmark_history(db, files):
    """Load a release and a snapshot for each month. Each snapshot omits a random 2% of the rows."""
    ontology, annotations = (gzip.decompress(path.read_bytes()).decode() for path in files)
    rows = [line for line in annotations.splitlines(keepends=True) if line[0] != "!"]
    one_month_db, all_months_db = db.with_name("one.duckdb"), db.with_name("many.duckdb")
    obo, gaf = db.with_name("obo"), db.with_name("gaf")
    rng = random.Random(0)
    for month in range(MONTH_COUNT):
        date = f"{2019 + month // 12}-{month % 12 + 1:02}-28"
        obo.write_text(re.sub(r"data-version: .*", f"data-version: releases/{date}", ontology))
        sampled_rows = "".join(row for row in rows if rng.random() > 0.02)
        gaf.write_text(f"!gaf-version: 2.1\n!Generated: {date}\n{sampled_rows}")
        seconds, _ = time_call(
            run_command, GOWH_EXECUTABLE, "--db", all_months_db, "load", obo, gaf
        )
        if month in (0, 1, MONTH_COUNT - 1):
            megabytes = all_months_db.stat().st_size / 1e6
            print(f"load {month + 1}: {seconds:.1f} s, {megabytes:.0f} MB.")
        if not month:
            shutil.copyfile(all_months_db, one_month_db)
    print_resource_usage(
        "gowh diff",
        GOWH_EXECUTABLE,
        "--db",
        all_months_db,
        "diff",
        "human-2020-11-28",
        "human-2020-12-28",
    )

    with gowh.connect(all_months_db) as all_months_con, gowh.connect(one_month_db) as one_month_con:
        for name, query in QUERIES.items():
            functions = (
                partial(lambda con, query: con.execute(query).fetchall(), con, query)
                for con in (all_months_con, one_month_con)
            )
            yield (
                f"{name}, {MONTH_COUNT} months",
                "one month",
                *measure_median_seconds(15, *functions),
            )
    for command in (["gene", "TP53"], ["status"]):
        functions = (
            partial(run_command, GOWH_EXECUTABLE, "--db", path, *command)
            for path in (all_months_db, one_month_db)
        )
        yield (
            f"gowh {command[0]}, {MONTH_COUNT} months",
            "one month",
            *measure_median_seconds(7, *functions),
        )


TASKS = (benchmark_history,)
