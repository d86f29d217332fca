"""Builds the page of a run, with the template of its kind."""

import json
from collections.abc import Iterable
from typing import Any

from duckdb import DuckDBPyConnection

from gowh.warehouse.genes.describe import SCORE_KIND_NOTES
from gowh.warehouse.jobs.records import get_run
from gowh.warehouse.jobs.registry import JOBS, resolve_reference
from gowh.warehouse.outputs.reports.page import Page
from gowh.warehouse.outputs.reports.tables import Table
from gowh.warehouse.settings import VERSION_KEY
from gowh.warehouse.store.steps import fetch_column, fetch_rows, run_step

MAX_PLOTTED_LABEL_COUNT = 20
MIN_PREDICTIONS_PER_BAND = 20

Content = dict[str, Any]


def build_run_page(con: DuckDBPyConnection, run_id: int) -> Page:
    run = get_run(con, run_id)
    parameters = json.loads(run["parameters"])
    job, template, content = JOBS.get(run["kind"]), "run", Content()
    if run["status"] == "completed" and job and job.report:
        template = job.name.replace(" ", "_")
        content = resolve_reference(job.report)(con, run_id, parameters)
    elif run["status"] == "completed" and job and job.result_tables:
        query = f"FROM {job.result_tables[0]} WHERE run_id = ? ORDER BY {job.export_order}"
        template, content = "results", {"rows": Table(fetch_rows(con.execute(query, [run_id])))}
    return Page(
        f"runs/{template}",
        f"Run {run_id}: {run['kind']}",
        content | {"run": run},
        run_step(con, "reports/select_run_inputs", run_id=run_id),
        {name: value for name, value in parameters.items() if name != VERSION_KEY and value != {}}
        | {"go-warehouse that ran it": run["package_version"]},
        {name: value for name, value in content.items() if isinstance(value, Table)},
    )


def load_runs_table(con: DuckDBPyConnection) -> Table:
    return Table(run_step(con, "reports/select_runs"), filter_columns=["kind", "status"])


def load_predict_content(con: DuckDBPyConnection, run_id: int, _parameters: Content) -> Content:
    scopes = run_step(con, "genes/select_run_summary", run_id=run_id)
    predictions = run_step(con, "reports/select_top_predictions", run_id=run_id)
    query = "SELECT DISTINCT score_kind FROM run_scope WHERE run_id = ? ORDER BY 1"
    return {
        "scopes": scopes,
        "score_notes": {kind: SCORE_KIND_NOTES[kind] for kind in fetch_column(con, query, run_id)},
        "predictions": Table(predictions, filter_columns=["method", "species", "aspect"]),
    }


def load_suggest_content(con: DuckDBPyConnection, run_id: int, _parameters: Content) -> Content:
    rows = run_step(con, "reports/select_paper_predictions", run_id=run_id)
    return {"suggestions": Table(rows, 50, ["aspect", "confidence"], max_report_rows=1000)}


def load_tune_content(con: DuckDBPyConnection, run_id: int, _parameters: Content) -> Content:
    query = "SELECT feature, exponent FROM tuned_exponent WHERE run_id = ?"
    return {"exponents": fetch_rows(con.execute(query, [run_id]))}


def load_gene_benchmark_content(
    con: DuckDBPyConnection, run_id: int, parameters: Content
) -> Content:
    from gowh.warehouse.outputs.reports import charts

    methods, missing = parameters["methods"], parameters["missing"]
    results = run_step(
        con, "reports/select_gene_benchmark_results", run_id=run_id, methods=methods
    ).to_records()
    masking_statistics = run_step(
        con, "reports/select_masking_statistics", run_id=run_id
    ).to_records()
    # The dRW paper's supplement plots dRW-kNN against ITSS, at m = 3.
    method_pair = sorted(methods, key=lambda method: (method != "drw-knn", method != "itss"))[:2]
    comparison = {"methods": method_pair, "missing": 3 if 3 in missing else missing[0]}
    groups = run_step(
        con, "reports/select_auc_differences", run_id=run_id, **comparison
    ).to_records()
    return {
        "methods": methods,
        "result_tables": {
            aspect: group_rows(rows, "metric", "missing")
            for (aspect,), rows in group_rows(results, "aspect").items()
        },
        "masking_statistics": group_rows(masking_statistics, "aspect"),
        "comparison": comparison,
        "figures": {
            aspect: charts.plot_auc_differences(rows)
            for (aspect,), rows in group_rows(groups, "aspect").items()
        },
    }


def load_paper_benchmark_content(
    con: DuckDBPyConnection, run_id: int, parameters: Content
) -> Content:
    from gowh.warehouse.outputs.reports import charts

    sort_orders = {name: parameters[name] for name in ("methods", "experiments")}
    results = run_step(
        con, "reports/select_paper_benchmark_results", run_id=run_id, **sort_orders
    ).to_records()
    tables = {
        test_set: {
            aspect_and_k: group_rows(rows, "method", "level", "knowledge_base", "paper_count")
            for aspect_and_k, rows in group_rows(subset_rows, "aspect", "k").items()
        }
        for test_set, subset_rows in group_rows(results, "experiment", "subset").items()
    }
    split_parameters = {"species": parameters["species"], "seed": parameters["seed"]}
    labels = run_step(
        con,
        "reports/select_label_distribution",
        max_label_count=MAX_PLOTTED_LABEL_COUNT,
        **split_parameters,
    ).to_records()
    return {
        "result_tables": tables,
        "statistics": run_step(con, "reports/select_dataset_statistics", **split_parameters),
        "figure": charts.plot_label_distribution(labels),
    }


def load_backtest_content(con: DuckDBPyConnection, run_id: int, _parameters: Content) -> Content:
    from gowh.warehouse.outputs.reports import charts

    [backtest] = fetch_rows(con.execute("FROM backtest WHERE run_id = ?", [run_id])).to_records()
    run_ids = [run_id, backtest["backtest_run_id"]]
    lines = run_step(
        con,
        "reports/select_backtest_curves",
        run_ids=run_ids,
        min_prediction_count=MIN_PREDICTIONS_PER_BAND,
    )
    figures = {
        name: charts.plot_curves_by_aspect(
            [line for line in lines.to_records() if line["chart"] == name], *plot_arguments
        )
        for name, plot_arguments in (
            ("curves", ("Recall", "Precision", False)),
            ("calibration", ("Mean score", "Came true", True)),
        )
    }
    return figures | {
        "backtest": backtest,
        "min_prediction_count": MIN_PREDICTIONS_PER_BAND,
        "summary": run_step(con, "backtest/select_summary", run_id=run_id),
        "other_subsets": run_step(con, "reports/select_other_subsets", run_ids=run_ids),
    }


def group_rows(rows: Iterable[Content], *keys: str) -> dict[tuple[Any, ...], list[Content]]:
    """Group `rows` by their values of `keys`, in order of first appearance."""
    groups: dict[tuple[Any, ...], list[Content]] = {}
    for row in rows:
        groups.setdefault(tuple(row[key] for key in keys), []).append(row)
    return groups
