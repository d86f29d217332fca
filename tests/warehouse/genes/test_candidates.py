"""`gowh candidates`, and what scores mean."""

import pytest

import gowh
from gowh.warehouse.genes import scoring
from tests.support.input_builders import A, B, C, E, build_gaf, build_obo, build_row, build_term
from tests.support.synthetic_history import SyntheticHistory

GENES_PER_TERM = 20


@pytest.fixture(scope="module")
def predicted_warehouse(create_warehouse):
    """Run 1 stores every score. Run 2, the suggesting one, stores one term for each gene."""
    warehouse = SyntheticHistory(genes=600).load_old_snapshot(create_warehouse())
    gowh.predict(top=1000, db=warehouse.db)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scoring, "CUTOFF_SAMPLE_SIZE", 150)
        gowh.predict(top=1, genes_per_term=GENES_PER_TERM, db=warehouse.db)
    return warehouse


def test_candidates_are_the_best_of_all_genes(predicted_warehouse):
    expected_by_term = predicted_warehouse.fetch_rows(
        "SELECT term_id, list(score ORDER BY score DESC)[:?] FROM gene_prediction "
        "WHERE run_id = 1 GROUP BY term_id HAVING count(*) > 300 ORDER BY max(score), term_id",
        GENES_PER_TERM,
    )
    assert len(expected_by_term) > 20
    for term_id, expected_scores in expected_by_term[::8]:
        rows = gowh.candidates(term_id, top=GENES_PER_TERM, db=predicted_warehouse.db)
        assert rows.score.tolist() == expected_scores
        assert rows["rank"].tolist() == list(range(1, GENES_PER_TERM + 1))
        assert rows.reasons.notna().all()


def test_novel_candidates_fill_the_list(predicted_warehouse):
    [(term_id, expected_scores)] = predicted_warehouse.fetch_rows(
        """SELECT term_id, (list(score ORDER BY score DESC) FILTER (gene_term.aspect IS NULL))[:?]
        FROM gene_prediction LEFT JOIN gene_term USING (gene_id, term_id)
        WHERE run_id = 1 GROUP BY term_id HAVING count(*) > 400
        ORDER BY count(gene_term.aspect) DESC, term_id LIMIT 1""",
        GENES_PER_TERM,
    )
    rows = gowh.candidates(term_id, top=GENES_PER_TERM, novel=True, db=predicted_warehouse.db)
    assert rows.score.tolist() == expected_scores


def test_gene_page_explains_the_four_year_probability(predicted_warehouse, tmp_path):
    gowh.report(path := tmp_path / "gene.html", gene="P1", db=predicted_warehouse.db)
    assert "estimated chance of experimental evidence" in path.read_text()


def test_top_beyond_the_stored_genes_names_the_option(predicted_warehouse):
    [term_id] = predicted_warehouse.fetch_column("SELECT max(term_id) FROM gene_prediction")
    with pytest.raises(gowh.StateError, match="--genes-per-term 21"):
        gowh.candidates(term_id, top=21, db=predicted_warehouse.db)


@pytest.mark.parametrize("novel", [False, True])
def test_shortlist_has_the_best_specific_term_of_each_gene(predicted_warehouse, novel):
    expected_scores = predicted_warehouse.fetch_column(
        """SELECT max(score) FROM gene_prediction
        WHERE run_id = 1
            AND term_id IN (SELECT term_id FROM gene_term GROUP BY ALL HAVING count(*) <= 100)
            AND NOT (? AND (gene_id, term_id) IN (SELECT (gene_id, term_id) FROM gene_term))
        GROUP BY gene_id ORDER BY 1 DESC LIMIT 30""",
        novel,
    )
    rows = gowh.candidates(top=30, novel=novel, db=predicted_warehouse.db)
    assert rows.score.tolist() == expected_scores
    assert rows.gene_id.is_unique
    assert set(rows.score_kind) == {"four-year probability"}


@pytest.fixture
def small_warehouse(warehouse):
    terms = build_term(C, f"is_a: {B}", 'synonym: "sea" EXACT []', name="cell cycle")
    warehouse.load(build_obo(terms), build_gaf(build_row("P1", B), build_row("P2", C)))
    return warehouse


def test_term_is_found_by_id_name_or_synonym(small_warehouse):
    gowh.predict(db=small_warehouse.db)
    for text in C, C.lower(), " Cell Cycle ", "sea":
        assert gowh.candidates(text, db=small_warehouse.db).symbol.tolist() == ["p1"]
    with pytest.raises(gowh.NotFoundError, match=f"Give an id, such as: {C} cell cycle"):
        gowh.candidates("cycle", db=small_warehouse.db)
    with pytest.raises(gowh.NotFoundError, match="No term has"):
        gowh.candidates("'; DROP TABLE gene; --", db=small_warehouse.db)


def test_command_prints_the_term_and_says_what_the_score_is(small_warehouse):
    gowh.predict(db=small_warehouse.db)
    result = small_warehouse.run_cli("candidates", "cell cycle")
    assert result.stdout.startswith(f"cell cycle ({C})\n\nrank  gene_id")
    assert "it is not a probability" in result.stderr


def test_missing_predictions_species_and_genes_are_explained(small_warehouse, caplog):
    with pytest.raises(gowh.StateError, match="Run `gowh predict`"):
        gowh.candidates(C, db=small_warehouse.db)
    small_warehouse.load(build_gaf(build_row("M1", A, taxon="taxon:10090")))
    gowh.predict(db=small_warehouse.db)
    with pytest.raises(gowh.InvalidOptionError, match="--species: human, mouse"):
        gowh.candidates(C, db=small_warehouse.db)
    assert gowh.candidates(E, species="human", db=small_warehouse.db).empty
    assert "no gene of the species has it" in caplog.text


def test_rejected_pair_is_no_candidate(small_warehouse):
    gowh.predict(db=small_warehouse.db)
    gowh.review("reject", "P1", C, db=small_warehouse.db)
    assert gowh.candidates(C, db=small_warehouse.db).empty


def test_scores_without_experimental_rows_are_labelled_everywhere(warehouse, caplog):
    history = SyntheticHistory()
    rows = (row.replace("\tIDA\t", "\tIEA\t") for row in history.old_rows)
    warehouse.load(history.ontology.obo, build_gaf(*rows))
    run = gowh.predict(evidence="all", db=warehouse.db)
    assert set(run.summary.score_kind) == {"masked-term probability"}
    [(gene_id, term_id, score_kind)] = warehouse.fetch_rows(
        "SELECT gene_id, term_id, score_kind FROM gene_suggestion ORDER BY ALL LIMIT 1"
    )
    assert score_kind == "masked-term probability"
    for function, argument in (gowh.gene, gene_id), (gowh.candidates, term_id):
        caplog.clear()
        function(argument, db=warehouse.db)
        assert "is not the probability of experimental evidence" in caplog.text
    for subject, expected_text in (
        ({"gene": gene_id}, "is not the probability of experimental evidence"),
        ({"run": run.run_id}, score_kind),
    ):
        gowh.report(
            output=warehouse.directory / "page.html", force=True, db=warehouse.db, **subject
        )
        assert expected_text in (warehouse.directory / "page.html").read_text()


def test_scores_follow_the_rate_of_recent_curation(create_warehouse):
    def compute_mean_score(recent_row_interval):
        history, warehouse = SyntheticHistory(), create_warehouse()
        rows = (
            row if index % recent_row_interval == 0 else row.replace("\t20190601\t", "\t20100601\t")
            for index, row in enumerate(history.old_rows)
        )
        warehouse.load(history.ontology.obo, build_gaf(*rows))
        gowh.predict(db=warehouse.db)
        return warehouse.fetch_column("SELECT avg(score) FROM gene_prediction WHERE rank = 1")[0]

    assert compute_mean_score(3) > 2 * compute_mean_score(60)
