"""`rerun` and `prune` cover every table that has a run_id column."""

import pytest

import gowh
from gowh.warehouse.jobs.registry import JOBS
from tests.support.synthetic_history import NEW_SNAPSHOT, OLD_SNAPSHOT, SyntheticHistory
from tests.support.uncurated_paper import load_uncurated_paper

# A pruned run keeps its settings and inputs, so that it can be repeated.
RUN_RECORD_TABLES = {"run", "run_input"}
# The other tables that `rerun` does not compare, each with the reason.
UNCOMPARED_TABLES = {
    "run_scope": "Has the names of the inputs, which are compared by checksum, and row counts.",
    "backtest": "Its backtest_run_id differs between equal runs, and metric has the gene count.",
    "internal.backtest_resample": "metric has its value and the quantiles of its resamples.",
    "internal.term_candidate": "It has scores of the same model as gene_prediction.",
    "internal.gene_link": "It follows from the inputs, which are compared by checksum.",
}


def list_run_tables(warehouse):
    return set(
        warehouse.fetch_column("""
            SELECT if(schema_name = 'main', '', schema_name || '.') || table_name
            FROM duckdb_columns() SEMI JOIN duckdb_tables() USING (table_oid)
            WHERE column_name = 'run_id'
        """)
    )


def list_nonempty_run_tables(warehouse):
    tables = list_run_tables(warehouse)
    return {table for table in tables if warehouse.fetch_rows(f"FROM {table} LIMIT 1")}


@pytest.fixture
def gene_warehouse(warehouse):
    history = SyntheticHistory(genes=150)
    history.load_new_snapshot(history.load_old_snapshot(warehouse))
    warehouse.load(history.build_orthologue_gaf(date="2020-01-01"))
    gowh.predict(species="human", db=warehouse.db)
    gowh.train(output=warehouse.directory / "ranker", db=warehouse.db)
    gowh.backtest(OLD_SNAPSHOT, NEW_SNAPSHOT, method="naive", db=warehouse.db)
    gowh.benchmark_genes(
        method="drw-knn", missing=1, repeats=1, tune=True, species="human", db=warehouse.db
    )
    return warehouse


@pytest.fixture
def paper_warehouse(create_warehouse):
    warehouse = load_uncurated_paper(create_warehouse())
    gowh.tune(db=warehouse.db)
    return warehouse


def test_every_run_table_is_compared_by_rerun_or_exempt(warehouse):
    SyntheticHistory(genes=5).load_old_snapshot(warehouse)
    compared_tables = {table for job in JOBS.values() for table in job.result_tables}
    exempt_tables = RUN_RECORD_TABLES | UNCOMPARED_TABLES.keys()
    assert compared_tables.isdisjoint(exempt_tables)
    assert list_run_tables(warehouse) == compared_tables | exempt_tables


def test_prune_empties_every_run_table_except_run_records(gene_warehouse, paper_warehouse):
    populated_tables = set()
    for warehouse in gene_warehouse, paper_warehouse:
        populated_tables |= list_nonempty_run_tables(warehouse)
        gowh.prune(warehouse.fetch_column("SELECT run_id FROM run"), db=warehouse.db)
        assert list_nonempty_run_tables(warehouse) == RUN_RECORD_TABLES
    assert populated_tables == list_run_tables(gene_warehouse), "Add a run for the new table."
