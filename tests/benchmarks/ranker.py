"""Measures `learned` on real history: python -m tests.benchmarks.ranker TASK WAREHOUSE

bundle    trains data/gene_ranker.json.gz on 2014 to 2019
held-out  backtests 2014 to 2019, each species with a ranker that was trained on the other four
later     backtests 2019 to 2026 with the bundled ranker

WAREHOUSE is created if it is absent. It keeps the sequence search between tasks.
"""

import argparse
import tempfile
from datetime import date
from pathlib import Path

import gowh
from gowh.cli.printing import print_rows
from gowh.warehouse.genes import train
from gowh.warehouse.genes.inputs.ranker_provider import BUNDLED_PATH
from gowh.warehouse.genes.ranker_file import serialise_ranker
from gowh.warehouse.genes.settings import TrainSettings
from gowh.warehouse.jobs.execution import Executor
from gowh.warehouse.kernels.threads import collect_in_threads
from tests.benchmarks.timing import DATA_DIRECTORY

TRAINING_PATTERNS = (
    "ontology/go_201[49]-*",
    "annotations/goa_*_201[49]-*",
    "annotations/sgd_yeast_2011-*",
    "sequences/*.gz",
    "id_maps/mod_gene_to_uniprot*",
)
LATER_PATTERNS = (
    "ontology/go-basic_2026-07-*",
    "annotations/fb_fly_2019-*",
    "annotations/sgd_yeast_2019-*",
    "annotations/HUMAN-*",
    "annotations/DROME-*",
    "annotations/YEAST-*",
)
# SGD's file in GO's release of January 2019 is dated 2018-12-03.
LABEL_DATE = date(2018, 12, 1)
SETTINGS = TrainSettings(
    species=["arabidopsis", "fly", "human", "mouse", "zebrafish"], until=LABEL_DATE
)
LATER_PAIRS_QUERY = """
SELECT arg_max(old.name, old.taken_on), new.name
FROM snapshot AS new JOIN snapshot AS old USING (taxon_id, id_space)
WHERE year(new.taken_on) = 2026 AND old.taken_on < new.taken_on
GROUP BY new.name ORDER BY new.name
"""
# Each value is the mean of the aspects.
SUMMARY_QUERY = """
WITH mean_value AS (
    SELECT old_snapshot, new_snapshot, method, metric, avg(value) AS value
    FROM backtest_result
    WHERE run_id IN $run_ids AND (subset = 'partial' OR metric LIKE '%shortlist%')
    GROUP BY ALL
)
SELECT
    old_snapshot,
    max(value) FILTER (metric = 'f_micro_w' AND method = 'learned') AS learned,
    max(value) FILTER (metric = 'f_micro_w' AND method IN ('naive', 'inferred')) AS baseline,
    max(value) FILTER (metric = 'f_micro_w' AND method = 'homology') AS homology,
    learned / baseline AS ratio,
    max(value) FILTER (metric = 'shortlist_precision' AND method = 'learned') AS shortlist,
    max(value) FILTER (metric = 'novel_shortlist_precision' AND method = 'learned') AS novel,
    max(value) FILTER (metric = 'shortlist_mean_score' AND method = 'learned') AS shortlist_score,
    1 - (1 - shortlist) ** (1461 / any_value(new.taken_on - old.taken_on)) AS four_year_shortlist
FROM mean_value
JOIN snapshot AS old ON old.name = old_snapshot
JOIN snapshot AS new ON new.name = new_snapshot
GROUP BY old_snapshot ORDER BY old_snapshot
"""
CALIBRATION_QUERY = """
SELECT
    old_snapshot, aspect,
    string_agg(format('{:.2f}', four_year_hit_rate / mean_score), ' ' ORDER BY band) AS ratios
FROM backtest_calibration JOIN backtest USING (run_id)
WHERE run_id IN $run_ids AND method = 'learned' AND prediction_count >= 200
GROUP BY ALL ORDER BY ALL
"""


def load_files(db, patterns):
    paths = [path for pattern in patterns for path in sorted(DATA_DIRECTORY.glob(pattern))]
    gowh.load(*paths, db=db)


def train_bundled_ranker(db):
    species, output = SETTINGS.species, BUNDLED_PATH
    print(gowh.train(species=species, until=LABEL_DATE, output=output, force=True, db=db).summary)


def backtest_held_out_species(db):
    pairs = train.find_training_pairs(db, SETTINGS)
    results = [train.sample_pair(db, pair, LABEL_DATE, Executor()) for pair in pairs]

    def fit_without(pair):
        others = [result for result in results if result.pair != pair]
        return train.fit_ranker([sample for result in others for sample in result.samples])

    run_ids = []
    with tempfile.TemporaryDirectory() as directory:
        for (old, new), trees in zip(pairs, collect_in_threads(fit_without, pairs), strict=True):
            # The true label date would be refused, as the labels are of the tested years.
            model = Path(directory, f"without-{old.species}.json.gz")
            model.write_bytes(serialise_ranker(trees, old.taken_on)[0])
            run_ids.append(run_backtest(db, old.name, new.name, model))
    print_results(db, run_ids)


def backtest_later_years(db):
    load_files(db, LATER_PATTERNS)
    pairs = gowh.sql(LATER_PAIRS_QUERY, db=db).itertuples(index=False)
    print_results(db, [run_backtest(db, old, new) for old, new in pairs])


def run_backtest(db, old, new, model=None):
    return gowh.backtest(old, new, method=["learned", "homology"], model=model, db=db).run_id


def print_results(db, run_ids):
    for query in SUMMARY_QUERY, CALIBRATION_QUERY:
        rows = gowh.sql(query, {"run_ids": run_ids}, db=db)
        print_rows(list(rows.columns), rows.astype(object).itertuples(index=False))


TASKS = {
    "bundle": train_bundled_ranker,
    "held-out": backtest_held_out_species,
    "later": backtest_later_years,
}


def parse_arguments(description, tasks):
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("task", choices=tasks)
    parser.add_argument("warehouse", type=Path)
    return parser.parse_args()


if __name__ == "__main__":
    arguments = parse_arguments(__doc__, TASKS)
    load_files(arguments.warehouse, TRAINING_PATTERNS)
    TASKS[arguments.task](arguments.warehouse)
