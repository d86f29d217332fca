"""The demo flow."""

from pathlib import Path

from prefect import flow

from gowh.flows.executor import create_task
from gowh.flows.jobs import run_job_flow
from gowh.warehouse import demo
from gowh.warehouse.genes.settings import PredictSettings


@flow(name="gowh-demo", persist_result=False)
def run_demo_flow(database: Path) -> demo.DemoResults:
    """Load the bundled fly data, predict, backtest, and query the results."""
    return demo.DemoResults(
        create_task(demo.load_bundled_files)(database),
        run_job_flow(database, PredictSettings()),
        run_job_flow(database, demo.build_backtest_settings(database)),
        demo.fetch_gene_suggestions(database),
        demo.suggest_example_terms(database),
    )
