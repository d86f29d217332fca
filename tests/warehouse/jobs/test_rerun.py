import pytest

import gowh
from gowh.warehouse.store.database import open_write_transaction
from tests.support.input_builders import A, B, C, build_gaf, build_obo, build_row
from tests.support.random_ontologies import SyntheticAnnotations
from tests.support.synthetic_corpus import SyntheticCorpus

EQUALITY_COLUMNS = ["same_inputs", "same_rows", "same_version"]


def test_rerun_reproduces_rows_of_every_job(create_warehouse):
    gene_warehouse, annotations, paper_warehouse = (
        create_warehouse(),
        SyntheticAnnotations(),
        SyntheticCorpus().populate_warehouse(create_warehouse()),
    )
    gene_warehouse.load(annotations.obo, annotations.gaf)
    gowh.predict(method=["drw", "itss"], top=3, db=gene_warehouse.db)
    gowh.benchmark_genes(method="itss", missing=1, repeats=2, tune=True, db=gene_warehouse.db)
    gowh.suggest(pmid=[1, 2], db=paper_warehouse.db)
    gowh.benchmark_papers(method="gota", experiment="year", seed=3, db=paper_warehouse.db)
    gowh.tune(db=paper_warehouse.db)
    for warehouse in gene_warehouse, paper_warehouse:
        for run_id in warehouse.fetch_column("SELECT run_id FROM run ORDER BY 1 DESC"):
            summary = gowh.rerun(run_id, db=warehouse.db).summary
            assert summary.loc[0, EQUALITY_COLUMNS].tolist() == [True] * 3, summary.kind


def test_rerun_lists_changed_inputs_and_counts_changed_rows(warehouse):
    warehouse.load(build_obo(), build_gaf(build_row("P1", A), build_row("P2", C)), name="old")
    first_run = gowh.predict(method="naive", db=warehouse.db)
    warehouse.load(build_gaf(build_row("P1", B), build_row("P2", C), date="2020-02-15"), name="new")
    [comparison] = gowh.rerun(first_run, db=warehouse.db).summary.itertuples()
    assert (comparison.same_inputs, comparison.inputs_gone, comparison.inputs_new) == (
        False,
        "old",
        "new",
    )
    # P1 has B now, which moves C up a rank.
    assert (comparison.same_rows, comparison.rows_gone, comparison.rows_new) == (False, 2, 1)


def test_failed_run_records_error_and_can_be_rerun(warehouse):
    warehouse.load(build_obo())
    with pytest.raises(gowh.GowhError) as error:
        gowh.predict(db=warehouse.db)
    assert warehouse.fetch_rows("SELECT status, message FROM run") == [("failed", str(error.value))]
    warehouse.load(build_gaf(build_row("P1", A), build_row("P2", C)))
    assert gowh.rerun(1, db=warehouse.db).summary.same_rows.isna().all()
    with pytest.raises(gowh.GowhError, match="no run 9"):
        gowh.rerun(9, db=warehouse.db)


def test_rerun_detects_difference_only_in_gene_neighbour(warehouse):
    annotations = SyntheticAnnotations()
    warehouse.load(annotations.obo, annotations.gaf)
    run = gowh.predict(db=warehouse.db)
    assert gowh.rerun(run, db=warehouse.db).summary.same_rows.item()
    with open_write_transaction(warehouse.db) as con:
        [(changed_count,)] = con.execute(
            "UPDATE gene_neighbour SET weight = weight / 2 WHERE run_id = ? AND gene_id = ?",
            [run.run_id, "UniProtKB:P00"],
        ).fetchall()
    [comparison] = gowh.rerun(run, db=warehouse.db).summary.itertuples()
    assert (comparison.same_inputs, comparison.same_rows) == (True, False)
    assert comparison.rows_gone == comparison.rows_new == changed_count > 0
