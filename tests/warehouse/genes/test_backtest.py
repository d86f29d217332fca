"""The time split, its metrics, the kit and scoring."""

import gzip
import shutil
from contextlib import suppress
from hashlib import sha256

import duckdb
import numpy as np
import pytest
from cafaeval.evaluation import cafa_eval
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

import gowh
from gowh.warehouse.kernels import cafa
from gowh.warehouse.sources.cafa import stage_predictions
from tests.support.input_builders import (
    A,
    B,
    C,
    E,
    F,
    M,
    N,
    R,
    build_gaf,
    build_obo,
    build_row,
    build_term,
)
from tests.support.synthetic_corpus import BINDING
from tests.support.synthetic_history import NEW_SNAPSHOT, OLD_SNAPSHOT, SyntheticHistory


def load_pair(warehouse, old_rows, new_rows, ontology=None):
    warehouse.load(ontology or build_obo())
    warehouse.load(build_gaf(*old_rows), name=OLD_SNAPSHOT)
    warehouse.load(build_gaf(*new_rows, date="2024-01-15"), name=NEW_SNAPSHOT)


def fetch_truth(warehouse):
    return warehouse.fetch_rows(
        "SELECT gene_id[11:], list(term_id ORDER BY term_id), knowledge, is_scored "
        "FROM backtest_truth('old', 'new') GROUP BY ALL ORDER BY ALL"
    )


def test_ground_truth_contains_gained_terms(warehouse):
    old_rows = build_row("P1", B), build_row("P2", B, "IEA"), build_row("P3", F)
    load_pair(
        warehouse,
        old_rows,
        [build_row("P1", A), build_row("P1", C), build_row("P2", B), build_row("P3", A)],
    )
    assert fetch_truth(warehouse) == [
        ("P1", [C], "partial", True),
        ("P2", [R, A, B], "none", True),
        ("P3", [R, A], "limited", True),
    ]


def test_added_and_removed_accessions_are_not_scored(warehouse):
    load_pair(
        warehouse,
        [build_row("P1", B), build_row("P3", B)],
        [build_row("P2", B), build_row("P3", C)],
    )
    assert fetch_truth(warehouse)[0] == ("P2", [R, A, B], "none", False)
    gowh.backtest(OLD_SNAPSHOT, NEW_SNAPSHOT, db=warehouse.db)
    assert warehouse.fetch_rows("SELECT gene_count, gone_gene_count FROM backtest") == [(1, 1)]
    assert set(warehouse.fetch_rows("SELECT subset, gene_count FROM metric")) == {
        ("all", 1),
        ("partial", 1),
    }


def test_ground_truth_excludes_new_terms_moved_edges_and_protein_binding(warehouse):
    binding = build_term(BINDING, f"is_a: {M}", aspect="MF")
    later_obo = build_obo(
        binding, build_term(N, f"is_a: {C}"), build_term(E, f"is_a: {B}"), date="2024-01-01"
    )
    warehouse.load(later_obo)
    new_rows = build_row("P1", N), build_row("P2", E), build_row("P2", BINDING, "IPI")
    load_pair(warehouse, [build_row("P1", B), build_row("P2", E)], new_rows, build_obo(binding))
    assert fetch_truth(warehouse) == [("P1", [C], "partial", True)]


def test_weights_use_old_snapshot_and_baselines_always_run(warehouse):
    old_rows = [build_row("P1", A), build_row("P2", A), build_row("P3", B)]
    load_pair(warehouse, old_rows, [*old_rows, build_row("P1", B)])
    assert warehouse.fetch_column(
        "SELECT bits FROM information_accretion('old') WHERE term_id = ?", B
    ) == [1]
    summary = gowh.backtest(OLD_SNAPSHOT, NEW_SNAPSHOT, method="drw", db=warehouse.db).summary
    assert set(summary.method) == {"drw", "naive", "inferred"}


@pytest.mark.parametrize("term_index", [0, 39])
def test_tied_top_k_hit_count_is_independent_of_term_index(term_index):
    truth = csr_array(np.eye(40)[[term_index]])
    counts = cafa.count_predictions(np.full((1, 40), 0.5), truth, csr_array((1, 40)), np.ones(40))
    assert counts.top_k_hit_count.tolist() == [10 / 40]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [(NEW_SNAPSHOT, OLD_SNAPSHOT, "not older"), (OLD_SNAPSHOT, "fly", "different species")],
)
def test_backtest_rejects_invalid_snapshot_pair(warehouse, old, new, message):
    load_pair(warehouse, [build_row("P1", B)], [build_row("P1", C)])
    warehouse.load(build_gaf(build_row("P1", B, taxon="taxon:7227")), name="fly")
    with pytest.raises(gowh.GowhError, match=message):
        gowh.backtest(old, new, db=warehouse.db)


def test_backtest_rejects_later_release_and_suggests_pin(warehouse):
    load_pair(warehouse, [build_row("P1", B)], [build_row("P1", C)], build_obo(date="2024-01-01"))
    with pytest.raises(gowh.GowhError, match=r"183 days newer.*Load a GO release of about 2020-01"):
        gowh.backtest(OLD_SNAPSHOT, NEW_SNAPSHOT, db=warehouse.db)
    warehouse.load(build_obo())
    with pytest.raises(gowh.GowhError, match="gowh pin old go-2020-01-01"):
        gowh.backtest(OLD_SNAPSHOT, NEW_SNAPSHOT, db=warehouse.db)
    gowh.pin(OLD_SNAPSHOT, "go-2020-01-01", db=warehouse.db)
    assert (
        len(gowh.backtest(OLD_SNAPSHOT, NEW_SNAPSHOT, method="naive", db=warehouse.db).summary) == 2
    )


@pytest.fixture(scope="module")
def backtested_warehouse(create_warehouse):
    history, warehouse = SyntheticHistory(), create_warehouse()
    history.load_new_snapshot(history.load_old_snapshot(warehouse))
    warehouse.kit = warehouse.directory / "kit"
    warehouse.run = gowh.backtest(
        OLD_SNAPSHOT, NEW_SNAPSHOT, aspect="BP", kit=warehouse.kit, db=warehouse.db
    )
    rng = np.random.default_rng(0)
    targets = [line.split()[0] for line in (warehouse.kit / "targets.tsv").read_text().splitlines()]
    warehouse.lines = [
        (gene, term_id, f"{rng.integers(1, 101) / 100}")
        for gene in targets
        for term_id in rng.choice(history.ontology.ids, rng.integers(6), replace=False)
    ]
    return warehouse


def format_lines(lines, separator="\t"):
    return "".join(separator.join(line) + "\n" for line in lines)


def fetch_metrics(warehouse, run, subset):
    query = "SELECT metric, value FROM backtest_result WHERE run_id = ? AND subset = ?"
    return dict(warehouse.fetch_rows(query, run.run_id, subset))


def test_learned_outperforms_naive_on_gene_families(backtested_warehouse):
    results = backtested_warehouse.run.summary.set_index("method")
    assert results.low["learned"] > results.high["naive"], results
    assert ((results.low < results.f_micro_w) & (results.f_micro_w < results.high)).all()
    assert gowh.rerun(backtested_warehouse.run, db=backtested_warehouse.db).summary.same_rows.all()


def test_calibration_bands_sum_to_curve_totals(backtested_warehouse):
    sum_query = (
        "SELECT method, sum(prediction_count), sum(confirmed_count) FROM {} GROUP BY 1 ORDER BY 1"
    )
    assert backtested_warehouse.fetch_rows(
        sum_query.format("backtest_calibration")
    ) == backtested_warehouse.fetch_rows(sum_query.format("backtest_curve WHERE threshold = 0.01"))
    assert not backtested_warehouse.fetch_rows(
        "FROM backtest_calibration WHERE mean_score - band NOT BETWEEN 0 AND 0.1001"
    )


def test_metrics_equal_cafaeval_on_training_kit(backtested_warehouse, tmp_path):
    """Compare the subset `none`, because cafaeval does not support partial knowledge."""
    (tmp_path / "in").mkdir()
    (prediction_path := tmp_path / "in" / "custom.tsv").write_text(
        format_lines(backtested_warehouse.lines)
    )
    truth_query = (
        "SELECT gene_id[11:], term_id FROM backtest_truth('old', 'new') "
        "WHERE knowledge = 'none' AND is_scored"
    )
    files = (
        backtested_warehouse.kit / "ontology.obo",
        prediction_path.parent,
        backtested_warehouse.write_file(format_lines(backtested_warehouse.fetch_rows(truth_query))),
    )
    expected, _ = cafa_eval(
        *map(str, files), ia=str(backtested_warehouse.kit / "weights.tsv"), n_cpu=1
    )
    actual = fetch_metrics(
        backtested_warehouse, gowh.score(prediction_path, db=backtested_warehouse.db), "none"
    )
    assert [actual[name] for name in ("fmax", "fmax_w", "f_micro_w", "smin")] == pytest.approx(
        [expected.f.max(), expected.f_w.max(), expected.f_micro_w.max(), expected.s_w.min()],
        abs=1e-6,
    )


def test_score_warns_about_low_scores_and_rerun_detects_changed_file(backtested_warehouse, caplog):
    text = format_lines([(*backtested_warehouse.lines[0][:2], "0.004")])
    run = gowh.score(path := backtested_warehouse.write_file(text), db=backtested_warehouse.db)
    assert "under 0.01" in caplog.text
    query = "SELECT name, sha256 FROM run_input WHERE run_id = ? AND kind = 'predictions'"
    assert backtested_warehouse.fetch_rows(query, run.run_id) == [
        (str(path), sha256(text.encode()).hexdigest())
    ]
    path.write_text(text.replace("0.004", "0.4"))
    assert not gowh.rerun(run, db=backtested_warehouse.db).summary.same_inputs.item()


def test_known_terms_do_not_affect_metrics(backtested_warehouse):
    known_lines = [
        (*line.split()[:2], "1")
        for line in (backtested_warehouse.kit / "known.tsv").read_text().splitlines()
    ]
    metrics, metrics_with_known = (
        fetch_metrics(
            backtested_warehouse,
            gowh.score(
                backtested_warehouse.write_file(format_lines(lines)), db=backtested_warehouse.db
            ),
            "partial",
        )
        for lines in (backtested_warehouse.lines, backtested_warehouse.lines + known_lines)
    )
    assert metrics == metrics_with_known
    assert metrics["f_micro_w"] > 0


def test_file_variants_have_equal_metrics_and_summary_includes_backtest_methods(
    backtested_warehouse, caplog
):
    lines = backtested_warehouse.lines
    variants = [
        format_lines(lines),
        f"AUTHOR team\nMODEL 1\nKEYWORDS other.\n{format_lines(lines, ' ')}END\n",
        "\ufeffMy model\r\ngene,term,score\r\n\r\n"
        + format_lines(lines, ",").replace("\n", "\r\n"),
        format_lines(lines, ";").replace(".", ",").lower(),
        gzip.compress(
            format_lines([(f"UniProtKB:{gene}", *rest) for gene, *rest in lines]).encode()
        ),
        format_lines(lines) + f"{lines[0][0]}\tText\t0.8\tIt has a role in {lines[0][1]}, too\n",
        format_lines([(*line[:2], "0.001") for line in lines] + lines + lines),
        format_lines([*lines, ("Q404", lines[0][1], "1"), (lines[0][0], "GO:9999999", "1")]),
    ]
    runs = [
        gowh.score(
            backtested_warehouse.write_file(variant), name="custom", db=backtested_warehouse.db
        )
        for variant in variants
    ]
    expected, *other_metrics = (fetch_metrics(backtested_warehouse, run, "partial") for run in runs)
    assert all(metrics == expected for metrics in other_metrics)
    assert set(runs[0].summary.method) == {"custom", "learned", "naive", "inferred"}
    assert "Q404" in caplog.text
    assert "GO:9999999" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"P1 {A} 0.5\nP2 {A} 7\n", "line 2"),
        (f"P1 {A} 0.5\nP2 {A} nan\n", "line 2"),
        (f"P1 {A} 0.5\nP2 0.5\n", "line 2"),
        (f"P1\t{A}\t0\t1\n", "line 1"),
        (f"P1,{A},0,1\n", "line 1"),
        (f"P1 8150 0.5\nP2 {A} 0.5\n", "line 1"),
        (f"P1 {A} 0.5\n\t{A}\t0.5\n", "line 2"),
        (f"MODEL 1\nP1 {A} 0.5\nMODEL 2\nP1 {A} 0.4\n", "several models"),
        (f"Q404 {A} 0.5\n", "1 of 1 gene ids"),
        ("", "no line"),
    ],
)
def test_score_rejects_invalid_file(backtested_warehouse, text, message):
    with pytest.raises(gowh.GowhError, match=message):
        gowh.score(backtested_warehouse.write_file(text), db=backtested_warehouse.db)


TOKENS = "P1", A, "go_1", "0.5", "0,5", "1e999", "nan", "MODEL", "é", *'\t ,;"#{\\\r\n\0\xa0\ufeff'
NOISE = st.lists(st.sampled_from(TOKENS).map(str.encode) | st.binary(max_size=2), max_size=8)


@given(noise=NOISE.map(b"".join), offset=st.integers(0, 36))
def test_arbitrary_bytes_yield_valid_predictions_or_gowh_error(tmp_path_factory, noise, offset):
    directory, valid_content = (
        tmp_path_factory.mktemp("fuzz"),
        f"P1\t{A}\t0.5\nP2\t{B}\t0.5\n".encode(),
    )
    (directory / "predictions").write_bytes(valid_content[:offset] + noise + valid_content[offset:])
    with duckdb.connect() as con, suppress(gowh.GowhError):
        stage_predictions(con, directory / "predictions", directory / "staged")
        scores = con.sql("SELECT score FROM submitted").fetchall()
        assert scores
        assert all(0 <= score <= 1 for (score,) in scores)


def test_existing_kit_is_not_overwritten(backtested_warehouse):
    with pytest.raises(gowh.GowhError, match="holds a kit"):
        gowh.backtest(
            OLD_SNAPSHOT, NEW_SNAPSHOT, kit=backtested_warehouse.kit, db=backtested_warehouse.db
        )


def test_report_has_both_curves_and_remove_deletes_results(backtested_warehouse, warehouse):
    shutil.copyfile(backtested_warehouse.db, warehouse.db)
    gowh.report(
        run=backtested_warehouse.run.run_id,
        output=warehouse.directory / "run.html",
        db=warehouse.db,
    )
    assert (warehouse.directory / "run.html").read_text().count("<svg") == 2
    gowh.remove(NEW_SNAPSHOT, db=warehouse.db)
    assert not warehouse.fetch_rows(
        "SELECT run_id FROM backtest UNION SELECT run_id FROM backtest_curve"
    )
