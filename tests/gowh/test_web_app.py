"""The web app, tested with Chromium and HTTP requests."""

import re
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.input_builders import build_gaf, build_row
from tests.support.mock_server import MockResponse
from tests.support.special_character_warehouse import FORMULA, SCRIPT_TAG, SPECIAL_CHARACTER_TEXT
from tests.support.synthetic_corpus import CLOCK, ONTOLOGY, build_citing_row, build_jsonl
from tests.support.uncurated_paper import load_uncurated_paper
from tests.support.web_app import (
    click_button,
    follow_link,
    send_request,
    start_web_app,
    submit_text,
)


@pytest.fixture(scope="module")
def url(special_character_warehouse):
    with start_web_app(special_character_warehouse) as base_url:
        yield base_url


def test_suggest_form_returns_terms_with_confidence_and_explanations(
    special_character_warehouse, page, url
):
    original_bytes = special_character_warehouse.db.read_bytes()
    submit_text(
        page,
        url,
        text := "</textarea><script></script> The oscillator keeps its entrainment at dawn",
    )
    assert re.search(
        rf"{CLOCK}.*oscillator.*PMID:", page.locator("tr", has_text=CLOCK).inner_text(), re.S
    )
    assert "confidence" in page.locator(".tag").inner_text()
    assert (page.input_value("textarea"), page.locator("script").count()) == (text, 0)
    submit_text(page, url, "PMID: 900")
    assert " ".join(SPECIAL_CHARACTER_TEXT.split()) in page.locator("main h2").inner_text()
    assert submit_text(page, url, "of the") == 400
    assert "no indexable words" in page.locator(".message").inner_text()
    assert page.input_value("textarea") == "of the"
    assert special_character_warehouse.db.read_bytes() == original_bytes


def test_search_gene_and_term_pages_work_by_keyboard_in_narrow_viewport(page, url):
    def focus_by_tab(name):
        for _ in range(80):
            page.keyboard.press("Tab")
            if name in page.evaluate(
                "document.activeElement.ariaLabel ?? document.activeElement.text ?? ''"
            ):
                return
        pytest.fail(f"no Tab reaches {name}")

    def press_enter():
        with page.expect_navigation():
            page.keyboard.press("Enter")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(url)
    focus_by_tab("Gene or GO term")
    page.keyboard.type(FORMULA)
    press_enter()
    focus_by_tab(FORMULA)
    press_enter()
    assert page.inner_text("h1") == f"{FORMULA} (arabidopsis)"
    focus_by_tab("History")
    press_enter()
    assert CLOCK in page.get_by_role("region", name="History").inner_text()
    focus_by_tab("circadian rhythm")
    press_enter()
    assert page.inner_text("h1") == "circadian rhythm"


def test_search_finds_terms_by_words_and_id(page, url):
    for text in "RHYTHM circ", CLOCK.lower():
        page.goto(f"{url}/search?q={text}")
        assert page.locator(".column-term_id").all_inner_texts() == [CLOCK]


def test_run_reports_can_be_browsed_and_downloaded(page, url):
    page.goto(url)
    page.get_by_role("link", name="Runs").click()
    page.get_by_role("link", name="4", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download it").click()
    assert download.value.suggested_filename == "Run-4-benchmark-genes.html"
    assert "<nav" not in download.value.path().read_text()
    page.get_by_role("link", name="Overview").click()
    page.get_by_role("link", name=SCRIPT_TAG).click()
    page.wait_for_url("**/diff*")
    assert page.inner_text("h1") == f"From {SCRIPT_TAG} to arabidopsis-2020-01-15"


@pytest.mark.parametrize("path", ["/", "/enrich", "/review/paper?id=900", "/review/decisions"])
def test_cross_site_form_submission_is_rejected(page, url, mock_server, path):
    form = f'<form method="post" action="{url}{path}"><input name="text" value="clock"><button>Go'
    mock_server.faults["/form"] = [MockResponse(200, f"<!doctype html>{form}".encode())]
    page.goto(f"{mock_server.url}/form")
    with page.expect_navigation() as navigation:
        page.click("button")
    assert navigation.value.status == 403


@pytest.mark.parametrize(
    ("request_options", "status"),
    [
        ({"headers": {"host": "localhost:9"}}, 200),
        ({"headers": {"host": "rebound.example"}}, 403),
        ({"headers": {"host": "localhost.example:80"}}, 403),
        ({"method": "POST", "headers": {"origin": "null"}}, 403),
        ({"headers": {"sec-fetch-site": "cross-site", "sec-fetch-dest": "image"}}, 403),
        ({"method": "POST", "content": iter([b"text=", b"a" * 1_100_000])}, 413),
        ({"url": "/search?q=" + "a" * 40_000}, 414),
        *(({"url": path}, 404) for path in ("/x", "/gene?id=%00", "/term/x", "/diff")),
        ({"url": "/gene?id=absent"}, 404),
        *(({"url": path}, 400) for path in ("/search", "/search?q=+", "/search?q=" + "a" * 10_001)),
        ({"method": "POST", "data": {"text": " ".join(map(str, range(1, 52)))}}, 400),
        ({"method": "POST", "data": {"text": "clock", "species": "absent"}}, 404),
        *(
            ({"method": "POST", "url": path, "headers": headers}, status)
            for path in ("/review/paper?id=900", "/review/decisions")
            for headers, status in (({}, 400), ({"origin": "null"}, 403))
        ),
        *(({"url": f"/paper?id={text}"}, 404) for text in ("", "%00", "TEXT:absent", "99999")),
        ({"url": "/paper?id=900&tab=absent"}, 400),
        *(({"url": f"/review?{name}=absent"}, 404) for name in ("species", "gene", "branch")),
        *(({"url": f"/review?{query}"}, 400) for query in ("aspect=x", "worklist.page=0")),
        ({"url": "/review/next?score=x"}, 400),
        ({"url": "/review/accepted.gaf?assigned_by=a+b"}, 400),
        ({"url": f"/run/{10**30}"}, 404),
        ({"url": "/result/expired"}, 404),
        *(({"url": f"/runs?runs.page={page}"}, 400) for page in ("0", "x", "9" * 5000)),
        ({"url": "/gene?id=ODD&tab=absent"}, 400),
        ({"method": "POST", "url": "/enrich", "headers": {"origin": "null"}}, 403),
    ],
)
def test_request_returns_expected_status_and_security_header(url, request_options, status):
    response = send_request(url, **request_options)
    assert response.status_code == status
    assert response.headers["content-security-policy"] == "frame-ancestors 'none'"


def test_twenty_concurrent_clients_succeed(url):
    def request_pages(client_index):
        with httpx.Client(base_url=url, trust_env=False, timeout=120) as client:
            suggest_response = client.post("/", data={"text": "clock dawn", "species": "fly"})
            pages = (
                suggest_response,
                client.get("/gene?id=ODD"),
                client.get(f"/run/{client_index % 6 + 1}"),
            )
            return [page.status_code for page in pages], CLOCK in suggest_response.text

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(request_pages, range(20))) == [([200] * 3, True)] * 20


def test_new_data_and_fetched_papers_appear_without_restart(warehouse, mock_server, page):
    warehouse.load(ONTOLOGY)
    mock_server.abstracts = {5: "A circadian rhythm"}
    with start_web_app(warehouse) as url:
        assert [page.goto(f"{url}{path}").status for path in ("/overview", "/gene?id=P1")] == [
            200,
            404,
        ]
        warehouse.load(build_gaf(build_citing_row(1, CLOCK)))
        assert page.goto(f"{url}/gene?id=P1").status == 200
        submit_text(page, url, "5")
        assert CLOCK in page.locator("tbody tr").first.inner_text()
        assert "Cannot use port" in warehouse.run_cli("web", "--port", url.split(":")[2]).stderr


def test_suggest_form_handles_loaded_fetchable_and_nonexistent_pmids(warehouse, mock_server, page):
    loaded_paper = {"pmid": 1, "title": "The circadian rhythm"}
    warehouse.load(ONTOLOGY, build_gaf(build_citing_row(1, CLOCK)), build_jsonl(loaded_paper))
    mock_server.abstracts = {5: "A circadian rhythm"}
    with start_web_app(warehouse) as url:
        assert submit_text(page, url, "PMID:1, 5 and https://pubmed.ncbi.nlm.nih.gov/7/") == 200
        headings = page.locator("main h2").all_inner_texts()
        assert headings == ["PMID:1 The circadian rhythm", "PMID:5 Paper"]
        assert "No suggestions for PMID:7: PubMed has no such paper" in page.inner_text("main")
        assert page.get_by_text("likely species: ").count() == 2
        follow_link(page, "PMID:5")
        assert page.inner_text(".abstract") == "A circadian rhythm"
    assert [request.form["id"] for request in mock_server.requests] == ["5,7"]


def test_ambiguous_gene_returns_400_until_species_is_given(warehouse):
    rows = (
        build_row("P1", CLOCK, symbol="abc"),
        build_row("Q1", CLOCK, symbol="abc", taxon="taxon:7227"),
    )
    warehouse.load(ONTOLOGY, build_gaf(*rows))
    with start_web_app(warehouse) as base_url:
        response = send_request(base_url, url="/gene?id=abc")
        assert response.status_code == 400
        assert "id=UniProtKB%3AQ1&amp;species=fly" in response.text
        assert send_request(base_url, url="/gene?id=abc&species=fly").status_code == 200


def test_unreadable_warehouse_returns_503_and_forms_keep_values(warehouse, browser):
    with (
        start_web_app(load_uncurated_paper(warehouse)) as base_url,
        browser.new_context() as context,
    ):
        suggest_page, review_page = context.new_page(), context.new_page()
        suggest_page.goto(base_url)
        suggest_page.get_by_label("Paste an abstract").fill("clock dawn")
        suggest_page.get_by_label("Learn from").select_option("arabidopsis")
        review_page.goto(f"{base_url}/review/next")
        review_page.get_by_label("Decision on").first.select_option("accept")
        review_page.locator("summary").first.click()
        review_page.get_by_label("Your name").fill("A curator")
        review_page.get_by_label("Evidence").first.select_option("IMP")

        original_bytes = warehouse.db.read_bytes()
        warehouse.db.write_text("not a database")
        for path in "/", "/review", "/enrich", "/overview", "/gene?id=CCA1":
            response = send_request(base_url, url=path)
            assert (response.status_code, "Cannot open" in response.text) == (503, True)
        assert click_button(suggest_page, "Suggest terms") == 503
        assert suggest_page.input_value("textarea") == "clock dawn"
        assert suggest_page.get_by_label("Learn from").input_value() == "arabidopsis"
        assert click_button(review_page, re.compile("^Save$")) == 503

        warehouse.db.write_bytes(original_bytes)
        assert click_button(review_page, re.compile("^Save$")) == 200
    query = "SELECT symbol, term_id, evidence, reviewer FROM accepted_annotation"
    assert warehouse.fetch_rows(query) == [("CCA1", CLOCK, "IMP", "A curator")]
