"""`suggest` reads pasted PMIDs and DOIs, and answers for the papers that are available."""

import socket
import time

import pytest

import gowh
from gowh.warehouse.errors import InvalidOptionError, NotFoundError, ServiceUnavailableError
from gowh.warehouse.papers.settings import SuggestSettings
from gowh.warehouse.papers.suggest import query_terms
from gowh.warehouse.sources.downloads import pubmed, web
from gowh.warehouse.sources.papers.pmids import parse_pmids
from tests.support.mock_server import EFETCH_PATH, ESEARCH_PATH, MockResponse
from tests.support.synthetic_corpus import ONTOLOGY, build_article, build_jsonl, build_pubmed_xml

DOI = "10.1038/6799"
SICI_DOI = "10.1002/(sici)1097-0061(199807)14:10<953::aid-yea293>3.0.co;2-u"
TITLE = "A circadian rhythm"


@pytest.fixture
def loaded_warehouse(warehouse):
    papers = {"pmid": 1, "doi": DOI, "title": TITLE}, {"doi": "10.1000/only", "title": "Petal"}
    warehouse.load(ONTOLOGY, build_jsonl(*papers))
    return warehouse


@pytest.fixture
def unreachable_socket(monkeypatch):
    """Point the E-utilities at a socket that refuses connections until `listen` is called."""
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        monkeypatch.setenv("GOWH_EUTILS_URL", f"http://127.0.0.1:{server.getsockname()[1]}")
        yield server


def list_paper_ids(warehouse, **options):
    return gowh.suggest(top=1, db=warehouse.db, **options).paper_id.tolist()


def get_missing_warning(caplog):
    [warning] = [message for message in caplog.messages if "PMID" in message or "DOI" in message]
    return warning


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("PMIDs: 1, 2.", [1, 2]),
        ("PMIDs:\n1, 2 and 3.\n", [1, 2, 3]),
        ("PMID 123; PMID: 456", [123, 456]),
        ("PubMed ID: 5 (pmid6)", [5, 6]),
        ("1. PMID 123\n2. 456\n", [123, 456]),
        ("- 123\n- 456\u200b\n", [123, 456]),
        ("https://pubmed.ncbi.nlm.nih.gov/12/?from=3, www.ncbi.nlm.nih.gov/pubmed/13.", [12, 13]),
        ("doi:10.1038/6799", [DOI]),
        ("DOI\n10.1038/6799\n", [DOI]),
        ("HTTPS://DOI.ORG/10.1038/NATURE1.", ["10.1038/nature1"]),
        ("http://dx.doi.org/10.1038%2F6799", [DOI]),
        ("7, (DOI: 10.1038/6799);8\n10.1000/a(1).", [7, DOI, 8, "10.1000/a(1)"]),
        (f"{SICI_DOI.upper()}; 9", [SICI_DOI, 9]),
    ],
)
def test_ids_are_read_from_text_option_and_file(warehouse, text, expected):
    for options in ({"text": text}, {"pmid": text}, {"file": warehouse.write_file(text)}):
        settings = SuggestSettings(**options)
        assert (settings.pmids, settings.text, settings.file) == (expected, None, None)
        assert SuggestSettings.from_json(settings.to_json()) == settings


@pytest.mark.parametrize(
    "text",
    [
        "We screened 12345 mutants.",
        "Roots grow (doi:10.1038/6799).",
        "PMID: 123 Wingless patterns the disc",
        "p53 1",
        "https://doi.org/10.1038/6799 describes roots",
        "DOI",
    ],
)
def test_text_with_other_words_is_not_a_list(text):
    settings = SuggestSettings(text=text)
    assert (settings.text, settings.pmids) == (text, None)


@pytest.mark.parametrize("text", ["PMIDs: 1, 2x", "doi:10.1/x", "https://example.org/article"])
def test_invalid_id_in_labelled_list_is_an_error(text):
    with pytest.raises(InvalidOptionError, match="is not a PMID or a DOI"):
        SuggestSettings(text=text)


def test_parse_pmids_accepts_labels_and_rejects_dois():
    assert parse_pmids("PMIDs: 1, 2.") == [1, 2]
    with pytest.raises(InvalidOptionError, match="is not a PMID"):
        parse_pmids(DOI)


def test_loaded_dois_are_answered_without_requests_and_rerun(loaded_warehouse, mock_server):
    assert list_paper_ids(loaded_warehouse, text=f"10.1000/ONLY {DOI} 1") == [
        "DOI:10.1000/only",
        "PMID:1",
    ]
    assert gowh.rerun(1, db=loaded_warehouse.db).summary.same_rows.item()
    assert mock_server.requests == []


def test_other_dois_are_searched_in_pubmed(loaded_warehouse, mock_server, caplog):
    mock_server.abstracts, mock_server.dois = {5: TITLE}, {5: "10.1000/New"}
    assert list_paper_ids(loaded_warehouse, pmid=["10.1000/new", "10.1000/absent", 1]) == [
        "PMID:5",
        "PMID:1",
    ]
    assert "for DOI:10.1000/absent: PubMed has no such paper" in get_missing_warning(caplog)


def test_inexact_doi_match_gets_no_suggestions(loaded_warehouse, mock_server):
    mock_server.abstracts, mock_server.dois = {5: TITLE}, {5: "10.1000/new.2"}
    body = b"<eSearchResult><IdList><Id>5</Id></IdList></eSearchResult>"
    mock_server.faults[ESEARCH_PATH] = [MockResponse(200, body)]
    with pytest.raises(NotFoundError, match=r"DOI:10\.1000/new: PubMed has no such paper"):
        list_paper_ids(loaded_warehouse, pmid="10.1000/new")


def test_one_warning_names_each_cause(loaded_warehouse, mock_server, caplog):
    body = build_pubmed_xml(build_article(6, "")).encode()
    mock_server.faults[EFETCH_PATH] = [MockResponse(200, body)]
    mock_server.faults[ESEARCH_PATH] = [MockResponse(503)] * web.MAX_ATTEMPTS
    assert list_paper_ids(loaded_warehouse, pmid="1 5 6 7 10.1000/new") == ["PMID:1"]
    warning = get_missing_warning(caplog)
    assert "for PMID:5, PMID:7: PubMed has no such paper" in warning
    assert "for PMID:6: PubMed's record has no title or abstract" in warning
    assert "for DOI:10.1000/new: " in warning
    assert "HTTP 503" in warning


def test_batches_before_a_server_error_are_answered(
    loaded_warehouse, mock_server, monkeypatch, caplog
):
    monkeypatch.setattr(pubmed, "PMIDS_PER_REQUEST", 1)
    mock_server.abstracts = {5: TITLE, 6: TITLE}
    mock_server.faults[EFETCH_PATH] = [None, MockResponse(403)]
    assert list_paper_ids(loaded_warehouse, file=loaded_warehouse.write_file("5\n6\n")) == [
        "PMID:5"
    ]
    assert "for PMID:6: " in get_missing_warning(caplog)


@pytest.mark.parametrize("is_listening", [False, True])
def test_unreachable_server_is_not_retried_if_a_paper_is_loaded(
    loaded_warehouse, unreachable_socket, monkeypatch, caplog, is_listening
):
    monkeypatch.setattr(web, "INITIAL_RETRY_DELAY_SECONDS", 100)
    monkeypatch.setattr(pubmed, "FAIL_FAST_TIMEOUT", 0.1)
    if is_listening:
        unreachable_socket.listen()
    started_at = time.monotonic()
    rows = query_terms(
        loaded_warehouse.db, SuggestSettings(text="PMIDs: 1, 5.", top=1)
    ).to_records()
    assert time.monotonic() - started_at < 100
    assert [row["pmid"] for row in rows] == [1]
    assert "for PMID:5: " in get_missing_warning(caplog)
    assert "did not respond" in get_missing_warning(caplog)


@pytest.mark.usefixtures("unreachable_socket")
def test_error_names_the_ids_if_none_is_available(loaded_warehouse, monkeypatch):
    monkeypatch.setattr(web, "INITIAL_RETRY_DELAY_SECONDS", 0.001)
    with pytest.raises(ServiceUnavailableError, match=r"PMID:5, DOI:10\.1000/x: Cannot connect"):
        list_paper_ids(loaded_warehouse, pmid=[5, "10.1000/x"])


def test_read_only_warehouse_answers_for_loaded_papers(
    loaded_warehouse, mock_server, monkeypatch, caplog
):
    for module in ("missing_papers", "suggest"):
        monkeypatch.setattr(f"gowh.warehouse.papers.{module}.is_writable", lambda _: False)
    assert list_paper_ids(loaded_warehouse, pmid=[1, 5]) == ["PMID:1"]
    assert "read-only, so no paper is fetched" in get_missing_warning(caplog)
    assert mock_server.requests == []
