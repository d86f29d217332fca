import gzip
import logging
from itertools import pairwise

import pytest

import gowh
from tests.support.input_builders import B, C, build_gaf, build_obo, build_row
from tests.support.mock_server import EFETCH_PATH, HUMAN_PATH, ONTOLOGY_PATH, MockResponse
from tests.support.synthetic_corpus import CLOCK, ONTOLOGY, build_citing_row

ANNOTATIONS = build_gaf(build_row("P1", B))
HTML_RESPONSE = MockResponse(200, b"<!DOCTYPE html><html><body>Down for maintenance</body></html>")


@pytest.fixture
def mock_server(mock_server):
    mock_server.publish_release(build_obo(), ANNOTATIONS)
    return mock_server


def test_fetch_sends_user_agent_and_downloads_only_changed_files(warehouse, mock_server):
    assert gowh.fetch("Homo sapiens", db=warehouse.db).outcome.tolist() == ["loaded"] * 2
    original_bytes = warehouse.db.read_bytes()
    assert gowh.fetch("9606", db=warehouse.db).outcome.tolist() == ["already loaded"] * 2
    assert warehouse.db.read_bytes() == original_bytes
    mock_server.put_file(HUMAN_PATH, build_gaf(build_row("P1", C), date="2020-02-15"))
    gowh.fetch("human", db=warehouse.db)
    assert warehouse.fetch_terms("P1", "annotation") == {C}
    assert mock_server.list_statuses(ONTOLOGY_PATH) == [200, 304, 304]
    assert mock_server.list_statuses(HUMAN_PATH) == [200, 304, 200]


@pytest.mark.parametrize(
    ("species", "release", "ontology", "annotations"),
    [
        ("human", "2025-06-01", "go-basic.obo", "goa_human"),
        ("human", "2026-06-19", "go-basic.obo", "gaf/HUMAN-uniprot"),
        ("yeast", "2005-01-01", "gene_ontology.obo", "sgd"),
        ("plaf7-uniprot", "2026-08-05", "go-basic.obo", "gaf/PLAF7-uniprot"),
    ],
)
def test_archived_release_uses_file_names_of_its_date(
    warehouse, mock_server, species, release, ontology, annotations
):
    mock_server.put_file(f"/archive/{release}/ontology/{ontology}", build_obo())
    mock_server.put_file(f"/archive/{release}/annotations/{annotations}.gaf.gz", ANNOTATIONS)
    assert gowh.fetch(species, release=release, db=warehouse.db).outcome.tolist() == ["loaded"] * 2


def test_fetch_keeps_id_space_of_present_snapshot(warehouse, mock_server):
    warehouse.load(build_obo(), build_gaf(build_row("P1", B, taxon="taxon:7227")))
    newer_annotations = build_gaf(build_row("P1", C, taxon="taxon:7227"), date="2020-02-15")
    mock_server.put_file("/current/annotations/gaf/DROME-uniprot.gaf.gz", newer_annotations)
    gowh.fetch("fly", db=warehouse.db)
    assert warehouse.fetch_terms("P1", "annotation") == {C}


COMPRESSED_ANNOTATIONS = gzip.compress(ANNOTATIONS.encode())
FAULTS = {
    "HTTP 500": MockResponse(500),
    "peer closed": MockResponse(200, COMPRESSED_ANNOTATIONS, sent_byte_count=30),
    "cut off": MockResponse(200, COMPRESSED_ANNOTATIONS[:-30]),
    "HTML page": HTML_RESPONSE,
}


@pytest.mark.parametrize("message_pattern", FAULTS)
def test_transient_failure_is_retried_and_persistent_failure_preserves_database(
    warehouse, mock_server, message_pattern
):
    mock_server.faults[HUMAN_PATH] = [FAULTS[message_pattern]] * 2
    gowh.fetch("human", db=warehouse.db)
    original_bytes = warehouse.db.read_bytes()
    mock_server.faults[HUMAN_PATH] = [FAULTS[message_pattern]] * 5
    with pytest.raises(gowh.GowhError, match=f"failed 5 times: .*{message_pattern}"):
        gowh.fetch("human", db=warehouse.db)
    assert warehouse.db.read_bytes() == original_bytes


def test_truncated_published_file_is_rejected_and_downloaded_again(warehouse, mock_server):
    gowh.fetch("human", db=warehouse.db)
    mock_server.put_file(
        HUMAN_PATH, build_gaf(build_row("P1", C), date="2020-02-15") + "UniProtKB\tP1\ta\t\tGO:000"
    )
    for _ in range(2):
        with pytest.raises(gowh.GowhError, match="looks cut off"):
            gowh.fetch("human", db=warehouse.db)
    assert warehouse.fetch_terms("P1", "annotation") == {B}
    assert mock_server.list_statuses(HUMAN_PATH) == [200] * 3


def test_connection_failure_reports_manual_download_instructions(
    warehouse, mock_server, monkeypatch
):
    mock_server.shutdown()
    mock_server.server_close()
    monkeypatch.setenv("GOWH_GO_URL", f"{mock_server.url}/current".replace("//", "//me:secret@"))
    with pytest.raises(gowh.GowhError, match="check the network connection") as error_info:
        gowh.fetch("human", db=warehouse.db)
    assert str(error_info.value).endswith(
        f"{mock_server.url}{ONTOLOGY_PATH} {mock_server.url}{HUMAN_PATH} and then run: "
        "gowh load go-basic.obo HUMAN-uniprot.gaf.gz"
    )
    assert "secret" not in str(error_info.value)
    with pytest.raises(
        gowh.GowhError, match=r"efetch.fcgi\?db=pubmed&retmode=xml&id=7 .*gowh load"
    ):
        gowh.fetch(pmid=7, db=warehouse.db)
    assert not warehouse.db.exists()


@pytest.mark.parametrize(
    ("species", "options", "message_pattern"),
    [
        ((), {}, "Name a species"),
        (("hooman",), {}, "No species is named 'hooman'"),
        (("../x",), {}, "No species"),
        (("mouse",), {}, "MOUSE-mod.gaf.gz returned HTTP 404"),
        (("human",), {"release": "2020-01-02"}, "lists the dates"),
        (("rice",), {"release": "2020-01-02"}, "no known file name for rice"),
    ],
)
def test_fetch_rejects_invalid_arguments(warehouse, mock_server, species, options, message_pattern):
    with pytest.raises(gowh.GowhError, match=message_pattern):
        gowh.fetch(*species, **options, db=warehouse.db)


def list_requested_pmids(mock_server):
    return [request.form["id"].split(",") for request in mock_server.requests if request.form]


def test_absent_pmids_are_recorded_and_not_requested_again(warehouse, mock_server, caplog):
    warehouse.load(
        ONTOLOGY,
        build_gaf(
            build_citing_row(1, CLOCK), build_citing_row(2, CLOCK), build_citing_row(3, CLOCK)
        ),
    )
    mock_server.abstracts = {1: "Clocks", 3: ""}
    gowh.fetch(papers=True, db=warehouse.db)
    assert "no record for 1 of the PMIDs: 2" in caplog.text
    missing_papers = warehouse.fetch_rows("SELECT pmid, pubmed_has FROM missing_paper ORDER BY 1")
    assert missing_papers == [(2, "nothing"), (3, "no abstract")]
    assert gowh.fetch(papers=True, db=warehouse.db).empty
    gowh.fetch(pmid=2, db=warehouse.db)
    assert list_requested_pmids(mock_server) == [["1", "2", "3"], ["2"]]


def test_rate_limit_is_retried_after_delay_and_api_key_is_not_leaked(
    warehouse, mock_server, monkeypatch, caplog
):
    monkeypatch.setenv("NCBI_API_KEY", api_key := "0123secret4567")
    caplog.set_level(logging.DEBUG)
    rate_limit_response = MockResponse(
        429, b'{"error": "limit", "api-key": "%b"}' % api_key.encode()
    )
    mock_server.abstracts = {1: "Clocks"}
    mock_server.faults[EFETCH_PATH] = [
        rate_limit_response._replace(headers=(("Retry-After", "1"),))
    ]
    warehouse.load(ONTOLOGY)
    gowh.fetch(pmid=1, db=warehouse.db)
    first, second = mock_server.requests
    assert second.received_at - first.received_at >= 1
    assert second.form["api_key"] == api_key

    mock_server.faults[EFETCH_PATH] = [rate_limit_response] * 5
    with pytest.raises(gowh.GowhError, match="HTTP 429") as error_info:
        gowh.suggest(pmid=2, db=warehouse.db)
    assert warehouse.fetch_column("SELECT message FROM run") == [str(error_info.value)]
    assert api_key not in caplog.text + str(error_info.value)


def test_pmids_are_posted_in_batches_of_200_within_rate_limit(warehouse, mock_server):
    mock_server.abstracts = dict.fromkeys(range(1, 451), "Text")
    gowh.fetch(pmid=range(1, 451), db=warehouse.db)
    assert [
        (len(ids), request.method)
        for ids, request in zip(
            list_requested_pmids(mock_server), mock_server.requests, strict=True
        )
    ] == [
        (200, "POST"),
        (200, "POST"),
        (50, "POST"),
    ]
    assert all(
        next_request.received_at - request.received_at > 0.2
        for request, next_request in pairwise(mock_server.requests)
    )
    assert warehouse.fetch_column("SELECT count(abstract) FROM publication") == [450]


@pytest.mark.parametrize(
    "fault",
    [
        HTML_RESPONSE,
        MockResponse(200, b"<PubmedArticleSet><PubmedArticle>"),
        MockResponse(200, b"<PubmedArticleSet><ERROR>Backend</ERROR></PubmedArticleSet>"),
        MockResponse(200, b'{"error": "busy"}'),
    ],
)
def test_failed_fetch_keeps_loaded_batches_and_next_fetch_resumes(
    warehouse, mock_server, monkeypatch, fault
):
    monkeypatch.setenv("NCBI_API_KEY", "key-for-higher-rate-limit")
    warehouse.load(ONTOLOGY, build_gaf(*(build_citing_row(pmid, CLOCK) for pmid in range(1, 251))))
    mock_server.abstracts = dict.fromkeys(range(1, 251), "Text")
    mock_server.faults[EFETCH_PATH] = [None, *[fault] * 5]
    with pytest.raises(gowh.GowhError, match="failed 5 times"):
        gowh.fetch(papers=True, db=warehouse.db)
    assert warehouse.fetch_rows("SELECT count(*), count(pubmed_has) FROM missing_paper") == [
        (50, 0)
    ]
    gowh.fetch(papers=True, db=warehouse.db)
    assert (
        len(list_requested_pmids(mock_server)[-1]),
        warehouse.fetch_rows("FROM missing_paper"),
    ) == (
        50,
        [],
    )


def test_empty_response_to_large_batch_does_not_mark_pmids_absent(warehouse, mock_server):
    warehouse.load(ONTOLOGY, build_gaf(*(build_citing_row(pmid, CLOCK) for pmid in range(1, 61))))
    gowh.fetch(papers=True, db=warehouse.db)
    assert warehouse.fetch_rows("SELECT count(*), count(pubmed_has) FROM missing_paper") == [
        (60, 0)
    ]


@pytest.mark.parametrize("url_template", ["http://me:se/cret@{}", "http://{}/go?token=secret"])
def test_invalid_base_url_is_rejected_without_leaking_secret(
    warehouse, mock_server, monkeypatch, url_template
):
    monkeypatch.setenv("GOWH_GO_URL", url_template.format(mock_server.url.removeprefix("http://")))
    with pytest.raises(gowh.GowhError, match="GOWH_GO_URL must be") as error_info:
        gowh.fetch("human", db=warehouse.db)
    assert "cret" not in str(error_info.value)


def test_suggest_fetches_missing_paper_once(warehouse, mock_server):
    warehouse.load(ONTOLOGY)
    mock_server.abstracts = {5: "A circadian rhythm"}
    assert gowh.suggest(pmid=[5, 6], top=1, db=warehouse.db).term_id.tolist() == [CLOCK]
    gowh.suggest(pmid=5, db=warehouse.db)
    assert list_requested_pmids(mock_server) == [["5", "6"]]
    with pytest.raises(gowh.GowhError, match="PubMed has no such paper"):
        gowh.suggest(pmid=6, db=warehouse.db)


@pytest.mark.parametrize("status_date", ["2026-07-26", "2026-07-28"])
def test_release_option_accepts_dates_from_status(warehouse, mock_server, status_date):
    mock_server.put_file("/archive/2026-08-05/ontology/go-basic.obo", build_obo(date="2026-07-26"))
    annotations = build_gaf(build_row("P1", B), date="2026-07-28")
    mock_server.put_file("/archive/2026-08-05/annotations/gaf/HUMAN-uniprot.gaf.gz", annotations)
    summary = gowh.fetch("human", release=status_date, db=warehouse.db)
    assert summary["name"].tolist() == ["go-2026-07-26", "human-2026-07-28"]
    with pytest.raises(gowh.GowhError, match=r"no release of 2026-07-10.*--release 2026-08-05"):
        gowh.fetch("human", release="2026-07-10", db=warehouse.db)


GENE_INFO_PATH = "/gene/Mammalia/Homo_sapiens.gene_info.gz"
GENE_INFO = "#tax_id\tGeneID\tSymbol\tLocusTag\tSynonyms\tdbXrefs\n9606\t{}\tp1\t-\t-\t-\n"


def test_id_map_is_replaced_only_with_new_annotations(warehouse, mock_server):
    def fetch_xrefs(entrez_id):
        mock_server.put_file(GENE_INFO_PATH, GENE_INFO.format(entrez_id))
        gowh.fetch("human", db=warehouse.db)
        return warehouse.fetch_column("SELECT xref FROM gene_xref")

    assert fetch_xrefs(7157) == ["7157"]
    assert fetch_xrefs(7158) == ["7157"]
    mock_server.put_file(HUMAN_PATH, build_gaf(build_row("P1", C), date="2020-02-15"))
    assert fetch_xrefs(7158) == ["7158"]
    mock_server.put_file(HUMAN_PATH, build_gaf(build_row("P1", C), date="2020-03-15"))
    assert fetch_xrefs("malformed") == ["7158"]
    assert warehouse.fetch_column("SELECT name FROM history.id_map") == ["human-ncbi-gene"]


@pytest.mark.parametrize(
    "response",
    [MockResponse(404), MockResponse(500), HTML_RESPONSE, MockResponse(200, build_obo().encode())],
)
def test_annotations_load_when_id_map_download_fails(warehouse, mock_server, caplog, response):
    mock_server.faults[GENE_INFO_PATH] = [response] * 5
    assert gowh.fetch("human", db=warehouse.db).outcome.tolist() == ["loaded"] * 2
    assert "The id map" in caplog.text
