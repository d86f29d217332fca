"""The paper page and the review pages, in Chromium at two widths."""

import re
import shutil

import pytest

import gowh
from gowh.warehouse.outputs.reports.text_marks import mark_text
from tests.support.curated_corpus import (
    CLOCK,
    DEVELOPMENT,
    KIDNEY,
    KINASE,
    LEAF,
    NUCLEOLUS,
    build_gene_row,
    build_paper,
    load_corpus,
)
from tests.support.special_character_warehouse import SCRIPT_TAG
from tests.support.synthetic_corpus import BINDING
from tests.support.web_app import (
    VIEWPORT_WIDTHS,
    check_layout,
    click_button,
    download_records,
    follow_link,
    get_link_url,
    get_row_text,
    press_access_key,
    send_request,
    start_web_app,
)

ABSTRACT = (
    f"Human samples {SCRIPT_TAG} &amp; were used. A knockout mutant shows that HUM401 and HUM402 "
    "have a role in kidney development, kinase activity and circadian rhythm."
)
REVIEWED_PAPER = {
    "pmid": 901,
    "doi": "10.1000/a#b",
    "title": f"Human HUM401 and HUM402 {SCRIPT_TAG}",
    "abstract": ABSTRACT,
    "authors": ["Alpha A", "Beta B"],
    "journal": "<b>Journal</b>",
    "year": 2001,
}
NEW_PAPERS = (
    REVIEWED_PAPER,
    build_paper(902, "Arabidopsis", "ARA401", "ARA2", LEAF) | {"authors": ["Beta B"]},
    build_paper(903, "human", "HUM403", "HUM3", KINASE) | {"is_retracted": True},
    build_paper(904, "human", "HUM404", "HUM4", BINDING),
    build_paper(905, "human", "HUM405", "HUM5", CLOCK),
    build_paper(906, "human", "HUM406", "HUM6", CLOCK) | {"doi": "10.1000/cited"},
    build_paper(907, "human", "Syn-8", "HUM9", CLOCK),
    build_paper(None, "human", "HUM407", "HUM9", KINASE),
    *(build_paper(1000 + n, "human", f"HUM{n}", "HUM7", KIDNEY) for n in range(10, 90)),
)
EXTRA_ROWS = (
    build_gene_row("human", "HUM500", CLOCK, reference="PMID:907", synonyms="SYN8"),
    build_gene_row("human", "HUM405", CLOCK, reference="PMID:5000"),
    build_gene_row("human", "HUM406", CLOCK, reference="DOI:10.1000/CITED"),
    build_gene_row("human", "HUM6", CLOCK, qualifier="NOT", reference="GO_REF:2|PMID:906"),
    build_gene_row("human", "HUM8", CLOCK, reference="PMID:9060"),
)
REVIEW_PATH = "/review/paper?id=PMID:901&include_known=on"
SAVE = re.compile("^Save$")


@pytest.fixture(scope="module")
def trained_warehouse(create_warehouse):
    warehouse = load_corpus(create_warehouse(), NEW_PAPERS, EXTRA_ROWS)
    gowh.suggest(method="gota", db=warehouse.db)
    return warehouse


@pytest.fixture(scope="module")
def web_server(trained_warehouse, create_warehouse):
    warehouse = create_warehouse()
    shutil.copyfile(trained_warehouse.db, warehouse.db)
    with start_web_app(warehouse) as url:
        yield warehouse, url


@pytest.fixture
def served_warehouse(trained_warehouse, web_server):
    """Return the server's warehouse, and discard the test's decisions afterwards."""
    warehouse, _ = web_server
    yield warehouse
    shutil.copyfile(trained_warehouse.db, warehouse.directory / "copy").replace(warehouse.db)


@pytest.fixture(params=VIEWPORT_WIDTHS)
def open_page(page, web_server, request):
    with check_layout(page, web_server[1], request.param) as open_path:
        yield open_path


def list_rows(page):
    """Return the symbol and the term id of each row of the review form."""
    symbols, term_ids = (
        [field.input_value() for field in page.locator(f"[name$='.{name}']").all()]
        for name in ("symbol", "term_id")
    )
    return list(zip(symbols, term_ids, strict=True))


def choose_decisions(page, reviewer, *choices):
    page.get_by_label("Your name").fill(reviewer)
    for index, choice in enumerate(choices):
        page.get_by_label("Decision on").nth(index).select_option(choice)


def fetch_statuses(warehouse):
    query = "SELECT decision, reviewer, status FROM review_status ORDER BY review_id"
    return warehouse.fetch_rows(query)


def test_mark_text_escapes_text_and_matches_whole_words():
    html = mark_text("WAS was <b>p53 & P53a, amp", ["WAS", "P53", "<b>", ""], ["AMP", "b", ""])
    assert html == (
        '<mark class="gene">WAS</mark> was &lt;<mark class="word">b</mark>&gt;'
        '<mark class="gene">p53</mark> &amp; P53a, <mark class="word">amp</mark>'
    )


def test_paper_page_shows_record_marks_suggestions_rows_and_authors(open_page, trained_warehouse):
    page = open_page("/paper?id=PMID:901")
    assert page.inner_text("h1") == REVIEWED_PAPER["title"]
    assert page.inner_text(".abstract") == ABSTRACT
    assert page.inner_text(".authors") == "Alpha A, Beta B"
    assert page.inner_text(".citation").startswith("<b>Journal</b> · 2001 · PMID:901")
    assert get_link_url(page, "PubMed") == "https://pubmed.ncbi.nlm.nih.gov/901/"
    assert get_link_url(page, "DOI") == "https://doi.org/10.1000/a%23b"
    assert page.locator(".abstract mark.gene").all_inner_texts() == ["HUM401", "HUM402"]
    assert "kidney" in page.locator(".abstract mark.word").all_inner_texts()
    query = "SELECT species, probability FROM likely_species WHERE paper_id = ? AND rank = 1"
    [(species, probability)] = trained_warehouse.fetch_rows(query, "PMID:901")
    assert f"Likely species: {species} ({probability:.0%})" in page.inner_text("#species")
    assert KIDNEY in page.inner_text("#table-suggestions")
    follow_link(page, "Worklist")
    assert "A knockout mutant shows" in get_row_text(page, "HUM401")
    follow_link(page, "Authors")
    assert [(row["paper_id"], row["shared_authors"]) for row in download_records(page)] == [
        ("PMID:902", "Beta B")
    ]
    follow_link(page, "Review this paper")
    assert page.inner_text(".abstract") == ABSTRACT


def test_paper_page_shows_annotations_for_each_type_of_id(open_page, trained_warehouse):
    for paper_id in "906", "DOI:10.1000/Cited":
        page = open_page(f"/paper?id={paper_id}")
        assert page.locator("#table-annotations .column-symbol").all_inner_texts() == [
            "HUM406",
            "HUM6",
        ]
    assert "NOT" in get_row_text(page, "HUM6")
    assert set(page.locator("mark.gene").all_inner_texts()) == {"HUM406", "HUM6"}
    assert page.inner_text("#species") == "Species, from its annotations: human"
    assert open_page("/paper?id=903").inner_text(".tag.retracted") == "retracted"
    [text_id] = trained_warehouse.fetch_column(
        "SELECT paper_id FROM publication WHERE pmid IS NULL"
    )
    page = open_page(f"/paper?id={text_id}")
    assert page.inner_text("h1").endswith("HUM407")
    assert page.locator(".citation a").count() == 0


def test_cited_paper_has_a_page_and_reports_link_to_pubmed(open_page, web_server):
    pubmed_url = "https://pubmed.ncbi.nlm.nih.gov/5000/"
    follow_link(page := open_page("/gene?id=HUM405"), "PMID:5000")
    assert "This paper is not loaded" in page.inner_text("main")
    assert "circadian rhythm" in get_row_text(page, "HUM405")
    assert get_link_url(page, "PubMed") == pubmed_url
    report = send_request(web_server[1], url="/gene?id=HUM405&download=1").text
    assert pubmed_url in report
    assert "/paper?" not in report


def test_worklist_has_total_paging_and_download(open_page, trained_warehouse):
    query = "SELECT paper_id, symbol, term_id FROM worklist ORDER BY score DESC, 1, gene_id, 3"
    expected_rows = trained_warehouse.fetch_rows(query)
    page = open_page("/review")
    assert f"1\N{EN DASH}50 of {len(expected_rows)} rows" in page.inner_text(".pager")
    follow_link(page, "Next")
    assert page.inner_text("tbody .column-symbol") == expected_rows[50][1]
    rows = download_records(page)
    assert [(row["paper_id"], row["symbol"], row["term_id"]) for row in rows] == expected_rows
    page = open_page("/review?worklist.page=999")
    assert f"{len(expected_rows)} of" in page.inner_text(".pager")
    assert page.locator("tbody .column-symbol").last.inner_text() == expected_rows[-1][1]


def test_worklist_filters_select_rows_and_stay_in_effect(open_page):
    def filter_rows(column, **values):
        page = open_page("/review")
        for name, value in values.items():
            field = page.locator(f"main [name={name}]")
            if value is True:
                field.check()
            else:
                (field.select_option if name in ("species", "aspect") else field.fill)(value)
        assert click_button(page, "Filter") == 200
        return {row[column] for row in download_records(page)}

    assert filter_rows("species", species="arabidopsis") == {"arabidopsis"}
    assert filter_rows("aspect", aspect="MF") == {"MF"}
    assert filter_rows("symbol", gene="HUM401") == {"HUM401"}
    assert filter_rows("term_id", branch=DEVELOPMENT) == {KIDNEY, LEAF}
    assert filter_rows("paper_id", paper="904", include_binding=True) == {"PMID:904"}
    assert BINDING in filter_rows("term_id", include_binding=True) - filter_rows("term_id")
    assert CLOCK in filter_rows("term_id", gene="HUM405", include_known=True)
    follow_link(page := open_page("/review?gene=HUM402"), "PMID:901")
    assert {symbol for symbol, _ in list_rows(page)} == {"HUM402"}
    page = open_page("/review?gene=absent")
    assert "'absent'" in page.inner_text(".message")
    assert page.input_value("[name=gene]") == "absent"


def test_quick_correction_replaces_the_choice(open_page):
    choice = open_page(REVIEW_PATH).locator("select.choice").first
    for keys, expected_value in ("au", ""), ("ga", "accept"):
        choice.press_sequentially(keys)
        assert choice.input_value() == expected_value


def test_annotated_gene_is_marked_under_its_synonym(open_page):
    page = open_page("/paper?id=PMID:907")
    assert page.locator("h1 mark.gene").all_inner_texts() == ["Syn-8"]


def test_search_finds_a_paper_by_its_id(open_page):
    for text in "PMID:901", "https://doi.org/10.1000/cited":
        assert "HUM40" in open_page(f"/search?q={text}").inner_text("#papers ~ *:has(table)")


def test_keyboard_review_saves_one_write_and_remembers_name(open_page, served_warehouse):
    page = open_page(REVIEW_PATH)
    rows, first_row = list_rows(page), page.locator(".review-rows li").first
    assert re.search(r"score 0\.\d+ · IMP.*A knockout mutant", first_row.inner_text(), re.S)
    abstract_box, row_box = page.locator(".abstract").bounding_box(), first_row.bounding_box()
    is_beside = abstract_box["x"] + abstract_box["width"] <= row_box["x"]
    assert is_beside == (page.viewport_size["width"] > 1000)
    page.locator("[name=by]:focus").wait_for()
    page.keyboard.type(SCRIPT_TAG)
    accept_keys = "a", "Tab", "Space", *["Tab"] * 4, "n", "Enter"
    for key in "Enter", "Tab", "Tab", *accept_keys, "Tab", "g", "Tab", "Tab", "r":
        page.keyboard.press(key)
    assert fetch_statuses(served_warehouse) == []
    with page.expect_navigation():
        press_access_key(page, "s")
    assert page.inner_text(".message") == "Saved for PMID:901: accept (1), dismiss (1), reject (1)."
    assert page.reload().request.method == "GET"
    assert (page.locator(".message").count(), list_rows(page)) == (0, rows[3:])
    query = "SELECT symbol, term_id, decision, evidence, reason, note, write_id FROM review_status"
    assert served_warehouse.fetch_rows(f"{query} ORDER BY review_id") == [
        (*rows[0], "accept", "IMP", None, "n", 1),
        (*rows[1], "dismiss", None, "wrong-gene", None, 1),
        (*rows[2], "reject", None, None, None, 1),
    ]
    assert SCRIPT_TAG in get_row_text(page, "accept")
    assert (click_button(page, "Undo all 3"), list_rows(page)) == (200, rows)
    page.locator(".paper-text :focus").wait_for(state="attached")
    page.keyboard.press("Tab")
    assert page.locator(":focus").get_attribute("name") == "1.choice"
    assert open_page("/review/paper?id=902").get_by_label("Your name").input_value() == SCRIPT_TAG


def test_next_paper_skips_decided_and_passed_papers(open_page, served_warehouse):
    query = "SELECT paper_id FROM worklist GROUP BY ALL ORDER BY max(score) DESC, 1 LIMIT 3"
    paper_ids = served_warehouse.fetch_column(query)
    follow_link(page := open_page("/review"), "Review paper by paper")
    choose_decisions(page, "Reviewer 1")
    with page.expect_navigation():
        press_access_key(page, "n")
    assert paper_ids[1] in page.inner_text(".citation")
    page.get_by_label("Undecided rows").select_option("dismiss wrong-paper")
    assert click_button(page, SAVE) == 200
    assert (list_rows(page), click_button(page, "Next paper")) == ([], 200)
    assert paper_ids[2] in page.inner_text(".citation")
    query = "SELECT DISTINCT paper_id, reason FROM review"
    assert served_warehouse.fetch_rows(query) == [(paper_ids[1], "wrong-paper")]
    page = open_page("/review/next?species=arabidopsis")
    assert click_button(page, "next paper") == 200
    assert "No further paper" in page.inner_text(".message")


def test_invalid_accept_keeps_form_and_another_term_exports_as_gaf(open_page, served_warehouse):
    page = open_page(REVIEW_PATH)
    [(symbol, term_id), *_], row = list_rows(page), page.locator(".review-rows li").first
    choose_decisions(page, "Reviewer 1", "accept", "dismiss")
    row.locator("summary").click()
    row.get_by_label("Evidence").select_option("IGI")
    row.get_by_label("Another term").fill("nucleolus")
    row.get_by_label("Note").fill(note := f'">{SCRIPT_TAG}')
    assert click_button(page, SAVE) == 422
    assert re.search(f"{symbol}, .*: IGI needs with/from", page.inner_text("main"))
    assert (row.get_by_label("Note").input_value(), fetch_statuses(served_warehouse)) == (note, [])
    row.get_by_label("With/from").fill("UniProtKB:HUM9")
    assert click_button(page, SAVE) == 200
    query = "SELECT term_id FROM review_status WHERE reason = 'wrong-term'"
    assert served_warehouse.fetch_column(query) == [term_id]
    page = open_page("/review/decisions")
    assert note in get_row_text(page, "accept")
    page.get_by_label("Assigned by").fill("Group")
    with page.expect_download() as download:
        page.get_by_role("button", name="GAF").click()
    lines = download.value.path().read_text().splitlines()
    [cells] = [line.split("\t") for line in lines if not line.startswith("!")]
    assert lines[0] == "!gaf-version: 2.2"
    expected_cells = [symbol, NUCLEOLUS, "PMID:901", "IGI", "UniProtKB:HUM9", "Group"]
    assert [cells[index] for index in (2, 4, 5, 6, 7, 14)] == expected_cells


def test_withdrawing_another_reviewers_decision_requires_confirmation(open_page, served_warehouse):
    page = open_page(REVIEW_PATH)
    symbol, term_id = list_rows(page)[0]
    options = {"paper": 901, "evidence": "IDA", "by": "Reviewer 1", "db": served_warehouse.db}
    gowh.review("accept", symbol, term_id, **options)
    choose_decisions(page, "Reviewer 2", "reject")
    assert click_button(page, SAVE) == 409
    assert "would overturn review 1 by Reviewer 1" in page.inner_text(".message")
    page.get_by_label("Your name").press("Enter")
    assert click_button(page, SAVE) == 409
    assert fetch_statuses(served_warehouse) == [("accept", "Reviewer 1", "standing")]
    assert click_button(page, "Overturn and save") == 200
    withdrawn_cell = page.locator("tr", has_text="superseded by Reviewer 2").locator("td").first
    get_decoration = "cell => getComputedStyle(cell).textDecorationLine"
    assert withdrawn_cell.evaluate(get_decoration) == "line-through"
    assert page.locator(".decisions td").first.evaluate(get_decoration) == "none"

    page = open_page("/review/decisions")
    choose_decisions(page, "Reviewer 1")
    assert click_button(page, "Undo reject") == 409
    assert "review 2 by Reviewer 2" in page.inner_text(".message")
    assert click_button(page, "Overturn and save") == 200
    assert "undone by Reviewer 1" in get_row_text(page, "reject")
    assert fetch_statuses(served_warehouse) == [
        ("accept", "Reviewer 1", "standing"),
        ("reject", "Reviewer 2", "undone"),
    ]


def test_paper_without_pmid_or_doi_is_accepted_with_a_reference(page, web_server, served_warehouse):
    page.goto(f"{web_server[1]}/review/next?gene=HUM407")
    choose_decisions(page, "Reviewer 1", "accept")
    page.get_by_label("Reference").first.fill("PMID:7000")
    assert click_button(page, SAVE) == 200
    query = "SELECT paper_id[:5], reference FROM accepted_annotation"
    assert served_warehouse.fetch_rows(query) == [("TEXT:", "PMID:7000")]


def test_repeated_post_is_stored_once(web_server, served_warehouse):
    row = {"1.choice": "dismiss", "1.gene_id": "UniProtKB:HUM401", "1.term_id": KIDNEY}
    forms = [row | {"by": "Reviewer 1"}] * 2 + [row, {"by": "Reviewer 1", "1.choice": "dismiss"}]
    responses = [
        send_request(web_server[1], method="POST", url=REVIEW_PATH, data=form) for form in forms
    ]
    assert [response.status_code for response in responses] == [303, 303, 400, 400]
    assert fetch_statuses(served_warehouse) == [("dismiss", "Reviewer 1", "standing")]
