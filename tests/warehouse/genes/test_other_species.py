"""Evidence from other species and from sequences, and the dates that limit it."""

import pytest

import gowh
from tests.support.input_builders import A, B, C, D, E, build_gaf, build_obo, build_row
from tests.support.sequence_builders import build_proteome
from tests.support.synthetic_history import OLD_SNAPSHOT, SyntheticHistory

PREDICTION_QUERY = "SELECT * EXCLUDE run_id FROM gene_prediction WHERE run_id = ? ORDER BY ALL"
REASON_QUERY = "SELECT term_id, reason, source, label FROM why_suggested('P1', 'human')"
MOUSE, FLY = "taxon:10090", "taxon:7227"


def predict_rows(warehouse, **options):
    run_id = gowh.predict(db=warehouse.db, **options).run_id
    return warehouse.fetch_rows(PREDICTION_QUERY, run_id)


def test_orthologues_raise_the_backtest_score(warehouse):
    def measure_f_score():
        summary = gowh.backtest("old", "new", aspect="BP", db=warehouse.db).summary
        return summary.query("method == 'learned'").f_micro_w.item()

    history = SyntheticHistory()
    history.load_new_snapshot(history.load_old_snapshot(warehouse))
    single_species_score = measure_f_score()
    warehouse.load(history.build_orthologue_gaf(date="2019-12-01"))
    assert measure_f_score() > single_species_score + 0.1


def test_later_snapshots_of_any_species_change_no_earlier_prediction(warehouse):
    history = SyntheticHistory()
    history.load_old_snapshot(warehouse)
    warehouse.load(history.build_orthologue_gaf(date="2019-12-01", fraction=0.3))
    expected = predict_rows(warehouse, snapshot=OLD_SNAPSHOT)
    history.load_new_snapshot(warehouse)
    warehouse.load(
        history.build_orthologue_gaf(date="2020-02-15"),
        history.build_orthologue_gaf(date="2024-01-15", taxon=FLY),
    )
    assert predict_rows(warehouse, snapshot=OLD_SNAPSHOT) == expected != []
    assert warehouse.fetch_column(
        "SELECT name FROM run_input WHERE run_id = 2 AND kind = 'snapshot' ORDER BY 1"
    ) == ["mouse-2019-12-01", OLD_SNAPSHOT]


def test_file_of_the_same_release_is_read_without_its_later_rows(warehouse):
    def build_orthologue_row(term_id, date):
        return build_row("M1", term_id, taxon=MOUSE, symbol="P1", name="protein P1", date=date)

    rows = build_row("P1", A), build_row("P2", C, "IEA"), build_row("P3", E, "IEA")
    mouse_rows = build_orthologue_row(C, "20200115"), build_orthologue_row(E, "20200116")
    warehouse.load(build_obo(), build_gaf(*rows), build_gaf(*mouse_rows, date="2020-01-22"))
    gowh.predict(species="human", db=warehouse.db)
    scores = dict(
        warehouse.fetch_rows("SELECT term_id, score FROM gene_prediction WHERE symbol = 'p1'")
    )
    assert scores[C] > 2 * scores.get(E, 0)


def test_single_species_warning_names_the_fetch_command(warehouse, caplog):
    warehouse.load(build_obo(), build_gaf(build_row("P1", B), build_row("P2", C)))
    gowh.predict(db=warehouse.db)
    assert "`gowh fetch human mouse fly yeast arabidopsis --sequences`" in caplog.text
    caplog.clear()
    warehouse.load(build_gaf(build_row("M1", C, taxon=MOUSE)))
    gowh.predict(db=warehouse.db)
    assert "gowh fetch" not in caplog.text


def test_removing_another_species_marks_suggestions_as_outdated(warehouse):
    warehouse.load(build_obo(), build_gaf(build_row("P1", B), build_row("P2", C)))
    warehouse.load(build_gaf(build_row("M1", C, taxon=MOUSE)), name="mouse")
    gowh.predict(species="human", db=warehouse.db)
    assert warehouse.fetch_column("SELECT is_current FROM suggesting_run") == [True]
    gowh.remove("mouse", db=warehouse.db)
    assert warehouse.fetch_column("SELECT is_current FROM suggesting_run") == [False]


def test_reasons_name_the_orthologue_its_paper_and_the_shared_paper(warehouse):
    rows = (
        build_row("P1", A, reference="PMID:5", name="zeta kinase"),
        build_row("P1", A, "ISS", reference="GO_REF:24", with_from="UniProtKB:M1"),
        build_row("P2", C, "IEA"),
        build_row("P3", E, "IEA"),
    )
    mouse_rows = (
        build_row("M1", C, taxon=MOUSE, reference="PMID:7"),
        build_row("M2", E, taxon=MOUSE, reference="PMID:5"),
        # The same symbol, but no shared name or domain.
        build_row("M3", E, taxon=MOUSE, symbol="P1", name="alpha beta gamma delta epsilon channel"),
    )
    warehouse.load(build_obo(), build_gaf(*rows), build_gaf(*mouse_rows))
    gowh.predict(species="human", db=warehouse.db)
    reasons = warehouse.fetch_rows(f"{REASON_QUERY} WHERE reason != 'refines'")
    assert set(reasons) == {
        (C, "orthologue", "PMID:7", "mouse m1"),
        (E, "shared paper", "PMID:5", "mouse m2"),
    }
    why = gowh.gene("UniProtKB:P1", db=warehouse.db).set_index("term_id").why
    assert why[C].startswith("orthologue mouse m1 in PMID:7")
    assert why[E].startswith("cited with mouse m2 in PMID:5")


@pytest.fixture
def sequence_warehouse(warehouse):
    """P1 is homologous to M1 and M2, and P2 to nothing."""
    rows = build_row("P1", A), build_row("P2", C), build_row("P2", D), build_row("P2", E)
    mouse_rows = (
        build_row(gene, term_id, taxon=MOUSE, reference="PMID:7")
        for gene, term_id in (("M1", C), ("M2", D), ("M3", E))
    )
    warehouse.load(
        build_obo(),
        build_gaf(*rows),
        build_gaf(*mouse_rows),
        build_proteome({"P1": 1, "P2": 2}),
        build_proteome({"M1": 1, "M2": 1, "M3": 3}, taxon_id=10090),
    )
    return warehouse


@pytest.mark.usefixtures("diamond")
def test_homology_is_the_vote_of_the_hits_by_bit_score(sequence_warehouse):
    gowh.predict(species="human", method="homology", db=sequence_warehouse.db)
    bit_scores = dict(
        sequence_warehouse.fetch_rows("SELECT homologue_symbol, bit_score FROM homologue")
    )
    scores = dict(sequence_warehouse.fetch_rows("SELECT term_id, score FROM gene_prediction"))
    assert scores.keys() == {B, C, D}
    assert scores[C] / scores[B] == pytest.approx(bit_scores["m1"] / sum(bit_scores.values()))
    assert scores[C] + scores[D] == pytest.approx(scores[B])


@pytest.mark.usefixtures("diamond")
def test_search_runs_once_and_reasons_give_the_identity(sequence_warehouse, monkeypatch):
    expected = predict_rows(sequence_warehouse, species="human")
    monkeypatch.setenv("PATH", "")
    assert predict_rows(sequence_warehouse, species="human") == expected
    [identity] = sequence_warehouse.fetch_column(
        "SELECT identity FROM homologue WHERE homologue_symbol = 'm1'"
    )
    label = f"mouse m1 ({identity:.0%} identical)"
    assert (C, "homologue", "PMID:7", label) in sequence_warehouse.fetch_rows(REASON_QUERY)


def test_prediction_without_diamond_says_how_to_install_it(sequence_warehouse, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(gowh.MissingProgramError, match="apt install diamond-aligner"):
        gowh.predict(db=sequence_warehouse.db)


def test_homology_without_sequences_says_how_to_load_them(warehouse):
    warehouse.load(
        build_obo(), build_gaf(build_row("P1", B)), build_gaf(build_row("M1", C, taxon=MOUSE))
    )
    with pytest.raises(gowh.StateError, match=r"requires the input homologues.*--sequences"):
        gowh.predict(method="homology", db=warehouse.db)
