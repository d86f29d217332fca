"""The gene, term, search, enrichment and overview pages, in Chromium at two widths."""

import gzip

import pytest

import gowh
from tests.support.input_builders import (
    A,
    B,
    C,
    D,
    E,
    F,
    M,
    N,
    R,
    U,
    V,
    X,
    Y,
    build_gaf,
    build_obo,
    build_obsolete_term,
    build_row,
    build_term,
)
from tests.support.special_character_warehouse import FORMULA, SCRIPT_TAG
from tests.support.synthetic_corpus import build_jsonl
from tests.support.web_app import (
    PHONE_WIDTH,
    VIEWPORT_WIDTHS,
    check_layout,
    click_button,
    download_file,
    download_records,
    follow_link,
    get_link_url,
    get_row_text,
    send_request,
    start_web_app,
    submit_text,
)

COMPLEX, REGULATION, MERGED_ID, REPLACED_ID, OBSOLETE_ID = X, Y, U, V, N
FILLER_TERMS = [f"GO:{number:07}" for number in range(100, 130)]
LONG_NAME = "N-acetylglucosaminylphosphatidylinositol-deacetylase-dependent apoptotic process"
ONTOLOGY = build_obo(
    build_term(B, f"is_a: {A}", f"alt_id: {MERGED_ID}", name="apoptotic process"),
    build_term(C, f"is_a: {B}", name=LONG_NAME),
    build_term(COMPLEX, name="TFIID complex", aspect="CC"),
    build_term(REGULATION, f"is_a: {R}", f"relationship: negatively_regulates {B}", name="brake"),
    build_obsolete_term(REPLACED_ID, f"replaced_by: {B}"),
    build_obsolete_term(OBSOLETE_ID, f"consider: {B}"),
    *(build_term(term_id, f"is_a: {R}", name=f"signal {term_id[-3:]}") for term_id in FILLER_TERMS),
)
TP53 = "/gene?id=TP53"
LISTED_GENES = [f"q{number}" for number in range(40)]


def build_tp53_row(term_id, evidence="IDA", qualifier="involved_in", **columns):
    return build_row("P04637", term_id, evidence, qualifier, symbol="TP53", **columns)


@pytest.fixture(scope="module")
def loaded_warehouse(create_warehouse):
    """TP53 has B and D in 2019, C in place of those in 2020, and E in a second load of that day."""
    warehouse = create_warehouse()
    other_rows = [
        *(build_row(f"Q{number}", C, reference="PMID:5") for number in range(60)),
        *(build_row(f"Q{number}", E, "IEA") for number in range(60, 90)),
        *(build_row(f"Q{number}", F, reference="PMID:5") for number in range(8)),
        build_row("ODD", B, "IEA", symbol=FORMULA, name=SCRIPT_TAG),
        build_row("P9", A, symbol="CCA1", reference="PMID:11"),
    ]
    rows = [
        *(build_tp53_row(C, reference=f"PMID:{pmid}") for pmid in range(11, 16)),
        build_tp53_row(COMPLEX, qualifier="colocalizes_with", reference="DOI:10.1/a#b"),
        build_tp53_row(M, "IEA", "contributes_to", reference="GO_REF:0000002"),
        build_tp53_row(REGULATION, qualifier="NOT|involved_in"),
    ]
    plant_row = build_row("P92973", A, symbol="CCA1", synonyms="At2g46830", taxon="taxon:3702")
    old_gaf = build_gaf(*other_rows, build_tp53_row(B), build_tp53_row(D), date="2019-01-01")
    papers = build_jsonl({"pmid": 11, "title": f"Death {SCRIPT_TAG}", "year": 2001})
    warehouse.load(ONTOLOGY, old_gaf, build_gaf(*other_rows, *rows), build_gaf(plant_row), papers)
    warehouse.load(build_gaf(*other_rows, *rows, build_tp53_row(E, "IMP")))
    gowh.predict(species="human", db=warehouse.db)
    return warehouse


@pytest.fixture(scope="module")
def server_url(loaded_warehouse):
    with start_web_app(loaded_warehouse) as base_url:
        yield base_url


@pytest.fixture(params=VIEWPORT_WIDTHS)
def open_page(page, server_url, request):
    with check_layout(page, server_url, request.param) as open_path:
        yield open_path


def test_gene_summary_shows_evidence_qualifiers_and_papers(open_page):
    page = open_page(TP53)
    assert "Direct assay (IDA) PMID:15 PMID:14 PMID:13 +2 more" in get_row_text(page, LONG_NAME)
    assert get_row_text(page, "TFIID").startswith("colocalizes with TFIID complex")
    assert "Electronic annotation (IEA) · no experiment" in get_row_text(page, "contributes to")
    assert get_row_text(page, "brake").startswith("NOT brake")
    assert f"{SCRIPT_TAG} 2001" in get_row_text(page, "Death")
    assert "2 by experiment, 0 by other evidence" in page.inner_text("#BP")
    assert page.locator("svg.graph").count() == 0
    expected_urls = {
        "UniProtKB:P04637": "https://www.uniprot.org/uniprotkb/P04637/entry",
        "PMID:15": "/paper?id=PMID%3A15",
        "DOI:10.1/a#b": "/paper?id=DOI%3A10.1%2Fa%23b",
        "GO_REF:0000002": "https://geneontology.org/GO_REF/0000002",
    }
    assert {name: get_link_url(page, name) for name in expected_urls} == expected_urls
    follow_link(page, "+2 more")
    assert "5 rows, filtered from 9" in page.inner_text(".pager")


def test_gene_page_links_locus_tag(open_page):
    page = open_page("/gene?id=P92973")
    assert get_link_url(page, "AT2G46830") == "https://www.arabidopsis.org/locus?name=AT2G46830"


def test_gene_command_gives_qualifiers(loaded_warehouse):
    rows = gowh.gene("TP53", db=loaded_warehouse.db).set_index("term_id")
    assert rows.columns[-2:].tolist() == ["score_kind", "qualifier"]
    assert rows.qualifier[[COMPLEX, REGULATION]].tolist() == ["colocalizes_with", "involved_in"]
    assert "colocalizes_with  TFIID complex" in loaded_warehouse.run_cli("gene", "TP53").stdout


def test_gene_history_shows_implied_terms_and_second_load_of_a_day(open_page):
    page = open_page(f"{TP53}&tab=history")
    assert f"still implied {LONG_NAME}" in get_row_text(page, B)
    events = {
        row["term_id"]: (row["snapshot"], row["change"], row["today"])
        for row in download_records(page)
    }
    assert [events[term_id] for term_id in (B, C, D, E)] == [
        ("human-2020-01-15", "removed", "still implied"),
        ("human-2020-01-15", "added", "annotated"),
        ("human-2020-01-15", "removed", "absent"),
        ("human-2020-01-15-2", "added", "annotated"),
    ]


def test_reasons_link_genes_and_papers(open_page):
    page = open_page("/gene?id=P9")
    assert "Suggested: apoptotic process" in page.locator(".suggested-terms").last.inner_text()
    follow_link(page, "Suggestions")
    reason = page.locator("tbody tr", has_text=B).locator("div", has_text="cited with")
    assert get_link_url(reason, "PMID:11") == "/paper?id=PMID%3A11"
    follow_link(page, "TP53", reason)
    assert page.inner_text("h1") == "TP53 (human)"


def test_graph_is_a_figure_on_desktop_and_a_list_on_phone(open_page):
    page = open_page(f"{TP53}&tab=graph")
    is_phone = page.viewport_size["width"] == PHONE_WIDTH
    box, item = (page.locator(selector, has_text="TFIID") for selector in ("g.box", ".outline li"))
    assert (box.is_visible(), item.is_visible()) == (not is_phone, is_phone)
    assert "colocalizes_with" in (item if is_phone else box).text_content()


def test_term_genes_are_paged_filtered_and_downloaded(open_page):
    page = open_page(f"/term/{B}")
    assert "1\N{EN DASH}50 of 62 rows" in page.inner_text(".pager")
    symbols = page.locator(".column-symbol").all_inner_texts()
    follow_link(page, "Next")
    symbols += page.locator(".column-symbol").all_inner_texts()
    assert (len(set(symbols)), symbols[-1]) == (62, FORMULA)
    assert [row["symbol"] for row in download_records(page)] == [*symbols[:-1], f"'{FORMULA}"]
    page.get_by_label("evidence type").select_option("electronic")
    click_button(page, "Filter")
    assert "1 row, filtered from 62" in page.inner_text(".pager")
    assert [row["gene_name"] for row in download_records(page)] == [SCRIPT_TAG]


def test_term_page_shows_regulation_predictions_and_outside_links(open_page):
    page = open_page(f"/term/{B}")
    assert get_link_url(page, "QuickGO") == f"https://www.ebi.ac.uk/QuickGO/term/{B}"
    assert get_link_url(page, "AmiGO") == f"https://amigo.geneontology.org/amigo/term/{B}"
    assert "is negatively regulated by" in page.inner_text(".facts")
    follow_link(page, "Predictions")
    assert page.inner_text("main h2") == "Genes predicted to have it"
    assert "UniProtKB:P9" in [row["gene_id"] for row in download_records(page)]
    assert "negatively regulates" in get_row_text(open_page(f"/term/{REGULATION}?tab=relations"), B)
    assert "apoptotic process 1" in get_row_text(open_page(f"/term/{B}?tab=history"), "15-2")


def test_retired_terms_state_their_successors(open_page):
    for term_id, expected_text in (
        (MERGED_ID, f"{MERGED_ID} was merged into this term, {B}."),
        (REPLACED_ID, f"its annotations now count for apoptotic process ({B})"),
        (OBSOLETE_ID, f"moves no annotation to them: apoptotic process ({B})"),
    ):
        assert expected_text in open_page(f"/term/{term_id}").inner_text(".message")


def test_search_pages_terms_and_states_total(open_page):
    page = open_page("/search?q=signal")
    assert "1\N{EN DASH}25 of 30 rows" in page.inner_text(".pager")
    follow_link(page, "Last")
    assert page.locator(".column-term_id").all_inner_texts() == FILLER_TERMS[25:]


def test_search_reads_transcripts_species_and_ids_with_names(open_page):
    for text, expected_ids in (
        ("AT2G46830.1", ["UniProtKB:P92973"]),
        ("CCA1 human", ["UniProtKB:P9"]),
        ("Arabidopsis thaliana cca1", ["UniProtKB:P92973"]),
        ("AT2G46830.1 TP53", ["UniProtKB:P92973", "UniProtKB:P04637"]),
        (f"{B} apoptotic process", [B]),
        (f"{MERGED_ID}, {OBSOLETE_ID}", [B, OBSOLETE_ID]),
        (SCRIPT_TAG[:8] + "absent", []),
    ):
        page = open_page(f"/search?q={text}")
        assert page.locator(".column-gene_id, .column-term_id").all_inner_texts() == expected_ids


def test_gene_of_two_species_gives_links(open_page):
    page = open_page("/gene?id=CCA1")
    follow_link(page, "CCA1", page.locator("tr", has_text="arabidopsis"))
    assert page.inner_text("h1") == "CCA1 (arabidopsis)"


def test_pasted_gene_list_is_looked_up_and_leads_to_enrichment(open_page, server_url):
    entries = [*LISTED_GENES, "absent"]
    page = open_page(f"/search?q={', '.join(entries)}")
    assert "40 of 41 entries match" in page.inner_text("main")
    submit_text(page, server_url, "\n".join(entries))
    assert "no match" in get_row_text(page, "absent")
    click_button(page, "Find enriched terms")
    assert page.locator("#table-representatives .column-name").count() > 0


def test_enrichment_of_pasted_list_matches_command_and_has_downloads(open_page, loaded_warehouse):
    page = open_page("/enrich")
    page.get_by_label("Paste genes").fill(" ".join(LISTED_GENES))
    page.get_by_label("Aspect").select_option("BP")
    assert click_button(page, "Find enriched terms") == 200
    page.reload()
    assert "Fold enrichment" in page.locator(".plot svg").text_content()
    assert get_link_url(page, "PMID:5") == "/paper?id=PMID%3A5"
    expected = gowh.enrich(LISTED_GENES, aspect="BP", db=loaded_warehouse.db)
    rows = download_records(page, "tested terms")
    assert [(row["term_id"], float(row["fdr"])) for row in rows] == list(
        zip(expected.term_id, expected.fdr, strict=True)
    )
    assert download_file(page, "PDF").startswith(b"%PDF")
    assert b"<nav" not in download_file(page, "Download it as one file")


def upload_file(page, file_name, content):
    upload = {"name": file_name, "mimeType": "application/octet-stream", "buffer": content}
    page.get_by_label("Or upload a file").set_input_files(upload)
    return click_button(page, "Find enriched terms")


def test_uploaded_table_is_tested_and_its_name_stays_text(open_page):
    lines = [f"q{number},2,{0.001 if number < 40 else 0.9}\r\n" for number in range(90)]
    content = gzip.compress("".join(["gene,log2FoldChange,padj\r\n", *lines]).encode())
    file_name = "<img src=x>é.csv.gz"
    page = open_page("/enrich")
    assert upload_file(page, file_name, content) == 200
    assert "against a background of 90 tested genes" in page.inner_text("main")
    assert file_name in page.text_content("footer")
    open_page("/enrich")
    assert upload_file(page, file_name, b"\0\1") == 422
    assert f"Cannot read {file_name}" in page.inner_text(".message")
    assert page.locator("img").count() == 0


def test_upload_over_stated_limit_is_rejected(page, server_url, tmp_path):
    (path := tmp_path / "genes.txt").write_bytes(b"a" * 20_000_001)
    page.goto(f"{server_url}/enrich")
    page.get_by_label("Or upload a file").set_input_files(path)
    assert "up to 20 MB" in page.inner_text("main")
    assert click_button(page, "Find enriched terms") == 413
    assert "limit of 20 MB" in page.inner_text(".message")


@pytest.mark.parametrize(
    ("fields", "status", "expected_text"),
    [
        ({"genes": " "}, 400, "Paste genes, or select a file"),
        ({"genes": "q1 q2", "max_p": "low"}, 400, "--max-p must be a number"),
        ({"genes": "absent"}, 404, "No entry of the list is one loaded gene"),
        ({"genes": "q1 q2", "background": "q3 q4"}, 422, "No gene of the list is in the"),
    ],
)
def test_invalid_enrichment_form_keeps_its_genes(server_url, fields, status, expected_text):
    response = send_request(server_url, method="POST", url="/enrich", data=fields)
    assert response.status_code == status
    assert expected_text in response.text
    assert f"{fields['genes']}</textarea>" in response.text


def test_enrichment_form_reads_and_writes_no_named_file(server_url, loaded_warehouse):
    gene_file = loaded_warehouse.write_file("\n".join(LISTED_GENES))
    response = send_request(
        server_url, method="POST", url="/enrich", data={"genes": str(gene_file)}
    )
    assert response.status_code == 404
    fields = {"genes": "q1 q2", "report": str(target := gene_file.with_name("written.html"))}
    assert send_request(server_url, method="POST", url="/enrich", data=fields).status_code == 303
    assert not target.exists()


def test_overview_charts_annotations_by_aspect_snapshot_and_year(open_page):
    page = open_page("/overview")
    aspects, snapshots, years = page.locator("figure").all()
    assert aspects.locator("[title='electronic: 31']").is_visible()
    assert snapshots.locator(".stack").count() == 3
    assert years.locator(".bars > span").all_inner_texts() == ["2019", "77"]


def test_prediction_run_names_species_and_explains_scores_as_gene_page_does(open_page):
    page = open_page("/run/1")
    assert "human" in page.inner_text("#table-predictions tbody tr")
    assert R not in {row["term_id"] for row in download_records(page)}
    explanation = "only ranks the predictions; it is not a probability"
    assert explanation in page.inner_text("main")
    assert explanation in open_page("/gene?id=P9").inner_text("main")


def test_diff_and_remaining_pages_fit_the_viewport(open_page):
    for path in "/runs", "/", "/review", f"{TP53}&tab=annotations":
        open_page(path)
    page = open_page("/diff?old=human-2019-01-01&new=human-2020-01-15")
    rows = download_records(page, scope=page.locator("#table-genes"))
    assert [(row["symbol"], row["lost"]) for row in rows] == [("TP53", "1")]
