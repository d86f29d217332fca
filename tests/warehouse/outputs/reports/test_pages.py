"""The content of pages, tested without a browser."""

import duckdb
import pytest

import gowh
from gowh.warehouse.outputs.reports.genes import build_gene_page
from gowh.warehouse.store.database import open_read_only
from gowh.warehouse.store.steps import run_step
from tests.support.input_builders import build_gaf
from tests.support.synthetic_corpus import CLOCK, FLOWER, ONTOLOGY, UNUSED_TERM, build_citing_row


def test_known_status_takes_precedence_over_suggested(warehouse):
    rows = (
        build_citing_row(1, FLOWER),
        build_citing_row(1, UNUSED_TERM, evidence="IEA"),
        build_citing_row(2, UNUSED_TERM),
        build_citing_row(3, CLOCK),
    )
    warehouse.load(ONTOLOGY, build_gaf(*rows))
    gowh.predict(db=warehouse.db)
    with open_read_only(warehouse.db) as con:
        content = build_gene_page(con, "P1", None).content
    assert UNUSED_TERM in [term["term_id"] for term in content["suggestions"]]
    assert content["statuses"][UNUSED_TERM] == "known"


def test_gene_page_explains_statuses_and_scores(special_character_warehouse, tmp_path):
    gowh.report(path := tmp_path / "a.HTM", gene="ODD", db=special_character_warehouse.db)
    assert "known or implied by 2019-01-01" in path.read_text()
    assert "only ranks the predictions; it is not a probability" in path.read_text()


def test_report_rejects_non_html_extension(special_character_warehouse, tmp_path):
    with pytest.raises(gowh.GowhError, match=r"in \.html"):
        gowh.report(tmp_path / "a.pdf", db=special_character_warehouse.db)


def test_is_best_marks_highest_value_among_rows_with_most_papers():
    con = duckdb.connect()
    con.execute("""CREATE TABLE metric AS
        SELECT *, 1 AS run_id, 'hash' AS experiment, 'all' AS subset, 'all' AS aspect, 10 AS k,
            'PM' AS level, 'all' AS knowledge_base, 'mrr' AS metric
        FROM (VALUES ('a', 9, 0.5, NULL), ('b', 9, 0.4, 0.3), ('c', 2, 0.9, 0.99))
            AS t (method, paper_count, value, p_value)""")
    rows = run_step(
        con, "reports/select_paper_benchmark_results", run_id=1, methods=["a"], experiments=["hash"]
    )
    assert [row["method"] for row in rows.to_records() if row["is_best"]] == ["a"]


@pytest.mark.parametrize("text", ["0000103", " 103", CLOCK, "circadian"])
def test_term_search_matches_bare_number_id_and_name(special_character_warehouse, text):
    with open_read_only(special_character_warehouse.db) as con:
        rows = run_step(con, "reports/search_terms", text=text).to_records()
    assert [row["term_id"] for row in rows] == [CLOCK]
