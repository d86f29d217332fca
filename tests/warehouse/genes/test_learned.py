"""The default gene method, its explanations, and the ledger."""

import numpy as np
import pytest
from scipy.sparse import csr_array

import gowh
from gowh.warehouse.errors import MethodError
from gowh.warehouse.genes.methods.learned import neighbour_weights
from gowh.warehouse.genes.methods.learned.features import FeatureExtractor
from gowh.warehouse.genes.methods.learned.neighbour_weights import compute_similarity_weights
from tests.support.input_builders import A, B, C, D, E, build_gaf, build_obo, build_row, build_term
from tests.support.random_ontologies import SyntheticAnnotations, fit_on_dag
from tests.support.synthetic_corpus import build_jsonl
from tests.support.synthetic_history import OLD_SNAPSHOT, SyntheticHistory

PREDICTION_QUERY = "SELECT * EXCLUDE run_id FROM gene_prediction WHERE run_id = ? ORDER BY ALL"


@pytest.fixture(scope="module")
def predicted_warehouse(create_warehouse):
    """Return a warehouse whose run 1 predates a later release, paper and snapshot."""
    history = SyntheticHistory()
    warehouse = history.load_old_snapshot(create_warehouse())
    gowh.predict(snapshot=OLD_SNAPSHOT, db=warehouse.db)
    warehouse.load(SyntheticAnnotations(seed=2, terms=60).obo.replace("2020-01-01", "2024-01-01"))
    warehouse.load(build_jsonl({"pmid": 1, "title": "A later paper"}))
    return history.load_new_snapshot(warehouse)


def test_later_data_does_not_change_predictions(predicted_warehouse, caplog):
    new_run_id = gowh.predict(snapshot=OLD_SNAPSHOT, db=predicted_warehouse.db).run_id
    assert (
        predicted_warehouse.fetch_rows(PREDICTION_QUERY, new_run_id)
        == predicted_warehouse.fetch_rows(PREDICTION_QUERY, 1)
        != []
    )
    assert "too few" not in caplog.text


def test_term_score_never_exceeds_parent_score(predicted_warehouse):
    score_differences = predicted_warehouse.fetch_column("""
        SELECT parent.score - child.score
        FROM gene_prediction AS child
        JOIN term_ancestor_at('old') AS edge USING (term_id)
        JOIN gene_prediction AS parent USING (run_id, gene_id)
        WHERE run_id = 1 AND parent.term_id = ancestor_id AND distance = 1
    """)
    assert min(score_differences) == 0 < max(score_differences)


def test_always_co_occurring_term_ranks_first(warehouse):
    other_rows = [build_row(f"Q{number}", term_id) for number in range(20) for term_id in (E, A)]
    co_occurring_rows = [
        build_row(f"P{number}", term_id) for number in range(20) for term_id in (B, D)
    ]
    warehouse.load(build_obo(), build_gaf(*other_rows, *co_occurring_rows[:-1], build_row("Q0", C)))
    gowh.predict(db=warehouse.db)
    assert warehouse.fetch_column(
        "SELECT term_id FROM gene_prediction WHERE symbol = 'p19' AND rank = 1"
    ) == [D]


def test_all_zero_features_raise_error(monkeypatch):
    select_candidates, annotations = (
        FeatureExtractor.select_candidates,
        SyntheticAnnotations(genes=200),
    )

    def select_zeroed_candidates(*arguments):
        candidates = select_candidates(*arguments)
        return candidates._replace(table=0 * candidates.table)

    monkeypatch.setattr(FeatureExtractor, "select_candidates", select_zeroed_candidates)
    with pytest.raises(MethodError, match=r"ValueError: .*all zero"):
        fit_on_dag("learned", (annotations.known, annotations.parents, np.linspace(0, 1, 30)))


def test_neighbour_candidates_above_limit_are_sampled_deterministically(monkeypatch):
    monkeypatch.setattr(neighbour_weights, "MAX_NEIGHBOUR_CANDIDATES", 20)
    features, genes = csr_array(np.ones((100, 1))), np.arange(100)
    first_weights, second_weights = (
        compute_similarity_weights(features, genes, genes[50:]).toarray() for _ in range(2)
    )
    assert first_weights.any(axis=1).all()
    assert first_weights[:, 50:].any(axis=0).sum() == first_weights.any(axis=0).sum() == 20
    assert np.array_equal(first_weights, second_weights)


def test_every_reason_is_in_why_suggested_and_in_gene_output(warehouse):
    rows = build_row("P1", B), build_row("P1", E, "IEA", reference="GO_REF:2"), build_row("P2", C)
    warehouse.load(build_obo(build_term(B, f"is_a: {A}", name="bee")), build_gaf(*rows))
    gowh.predict(db=warehouse.db)
    assert set(
        warehouse.fetch_rows("SELECT term_id, reason, source, label FROM why_suggested('P1')")
    ) == {
        (C, "refines", B, "bee"),
        (C, "similar gene", "UniProtKB:P2", "p2"),
        (C, "shared paper", "PMID:1", "p2"),
        (E, "implied by", "GO_REF:2", "IEA"),
    }
    suggestions = gowh.gene("P1", db=warehouse.db).query("status == 'suggested'")
    assert set(suggestions.why) == {
        "cited with p2 in PMID:1; refines bee; like p2",
        "implied by IEA",
    }


def test_ledger_classifies_every_outcome(warehouse):
    old_rows = [
        build_row("P0", C),
        build_row("P6", E),
        *(build_row(f"P{number}", B) for number in range(1, 6)),
    ]
    warehouse.load(build_obo(), build_gaf(*old_rows))
    gowh.predict(method="naive", db=warehouse.db)
    assert not warehouse.fetch_rows("FROM ledger")
    new_rows = (
        build_row("P1", C),
        build_row("P2", C, qualifier="NOT"),
        build_row("P3", C, "IEA"),
        build_row("P4", B),
        old_rows[1],
    )
    # The new edge from E to C must not confirm a prediction.
    warehouse.load(
        build_obo(build_term(E, f"is_a: {C}"), date="2021-01-01"),
        build_gaf(*new_rows, date="2021-01-15"),
    )
    assert dict(
        warehouse.fetch_rows("SELECT symbol, outcome FROM ledger WHERE term_id = ?", C)
    ) == {
        "p1": "confirmed",
        "p2": "contradicted",
        "p3": "open",
        "p4": "open",
        "p5": "gone",
        "p6": "open",
    }
    # C and E have one gene each, so that band has both for p1 to p4, and C for p6.
    assert warehouse.fetch_column("SELECT hit_rate FROM ledger_hit_rate WHERE band = 0.1") == [
        1 / 9
    ]


def test_refresh_summary_includes_ledger(warehouse):
    (input_directory := warehouse.directory / "input").mkdir()
    old_rows = build_row("P1", B), build_row("P2", C)
    (input_directory / "go.obo").write_text(build_obo())
    (input_directory / "old.gaf").write_text(build_gaf(*old_rows))
    gowh.workflow_add("lab", folder=input_directory, db=warehouse.db)
    gowh.workflow_run("lab", db=warehouse.db)
    (input_directory / "new.gaf").write_text(
        build_gaf(*old_rows, build_row("P1", C), date="2020-06-15")
    )
    summary = gowh.workflow_run("lab", db=warehouse.db).summary
    assert summary.query("step == 'ledger'").outcome.item().startswith("1 of 1 confirmed")
