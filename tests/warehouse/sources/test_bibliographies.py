"""The readers of Web of Science exports and of BibTeX."""

import pytest

import gowh
from gowh.warehouse.papers.query_papers import read_records

PLAIN_TEXT = """FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Muller, JA
   Li, X
AF Müller, John A.
   Li, Xin
TI "Deep" roots,
   again
SO ROOT LETTERS
AB Roots grow 5% & more.
CR Doe J, 1999, ROOT LETT, V1, P2, DOI 10.1000/cited
PY 2001
DI 10.1000/A_B
PM 7
UT WOS:1
ER

EF
"""
TAB_HEADER = "PT\tAU\tAF\tTI\tSO\tAB\tPY\tDI\tPM\tUT\n"
TAB_ROW = (
    'J\tMuller, JA; Li, X\tMüller, John A.; Li, Xin\t"Deep" roots, again\tROOT LETTERS\t'
    "Roots grow 5% & more.\t2001\t10.1000/A_B\t7\tWOS:1\t\n"
)
TAB_DELIMITED = TAB_HEADER + TAB_ROW
BIBTEX = r"""@article{key,
  author = {M{\"u}ller, John A. and Li, Xin and others},
  title = {"{Deep}" roots,
     again},
  journal = {ROOT LETTERS},
  abstract = {Roots grow 5\% \& more.},
  year = 2001,
  doi = {10.1000/A\_B},
  pmid = {7},
}
"""
EXPORTS = {
    "plain text": PLAIN_TEXT,
    "plain text without a file header": PLAIN_TEXT.split("\n", 2)[2],
    "plain text with colour codes": PLAIN_TEXT.replace("AB ", "\x1b[1mAB "),
    "tab-delimited": TAB_DELIMITED,
    "tab-delimited by a spreadsheet": TAB_DELIMITED.replace(
        '"Deep" roots, again', '"""Deep"" roots, again"'
    ),
    **{
        f"tab-delimited {encoding} {mark!r}": (mark + TAB_DELIMITED).encode(encoding)
        for encoding in ("utf-8", "utf-16-le", "utf-16-be")
        for mark in ("", "\ufeff")
    },
    "bibtex": BIBTEX,
    "web of science bibtex": BIBTEX.replace("{key", "{ WOS:1").replace("title", "Title"),
    "scopus": "Scopus\nEXPORT DATE: 1 May 2024\n\n"
    + BIBTEX.replace("@article{key", "@ARTICLE{van Müller2001")
    .replace(r"M{\"u}ller, John A. and Li, Xin and others", "Müller J.A.; Li X.")
    .replace("pmid", "funding_text 1 = {A grant},\npubmed_id")
    .replace(r"5\% \&", "{5}% &"),
    "zotero": BIBTEX.replace("pmid = {7}", "note = {Publisher: Roots\nPMID: 7}"),
    "biblatex": BIBTEX.replace("pmid", "eprinttype = {pubmed}, eprint")
    .replace("year = 2001", "date = {2001-05}")
    .replace("journal", "journaltitle"),
    "url": BIBTEX.replace("pmid = {7}", "url = {https://pubmed.ncbi.nlm.nih.gov/7/}"),
    "jabref": '% Encoding: "UTF-8"\n@String{rl = "ROOT"}\n@preamble{"x"}\n'
    + BIBTEX.replace("{ROOT LETTERS}", 'RL # " LETTERS"')
    + "@Comment{jabref-meta: databaseType:bibtex;}\n",
    "quotes and parentheses": BIBTEX.replace("{key", "(key").replace("{7},\n}", '"7"\n)'),
    "repeated field": BIBTEX.replace("  year", "  journal = {Other},\n  year"),
    "commented field": BIBTEX.replace("  year", "  % year = 1999,\n  % A comment\n  year"),
}


@pytest.mark.parametrize("export", EXPORTS)
def test_exports_yield_same_paper(warehouse, export):
    [paper] = read_records(warehouse.write_file(EXPORTS[export]))
    assert (paper.pmid, paper.doi, paper.year) == (7, "10.1000/a_b", 2001)
    assert (paper.title, paper.journal) == ('"Deep" roots, again', "ROOT LETTERS")
    assert paper.abstract == "Roots grow 5% & more."
    assert (paper.author_ids, paper.cited_pmids) == (["muller ja", "li x"], None)


def test_formats_are_loaded_and_merged(warehouse):
    warehouse.load(PLAIN_TEXT * 2, TAB_DELIMITED * 2, BIBTEX * 2)
    formats = warehouse.fetch_column("SELECT format FROM history.paper_file ORDER BY 1")
    assert formats == ["bibtex", "wos-tab", "wos-text"]
    assert warehouse.fetch_rows("SELECT pmid, len(record_ids) FROM merged_paper") == [(7, 6)]


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\v{S}koda, {\o} and \textit{E. coli}", "Škoda, ø and E. coli"),
        (r"$\beta$-actin, p {\textless} 0.05, CO\textsubscript{2}", "β-actin, p < 0.05, CO2"),
        ("{[}Ca] of ~5 kDa, #1", "[Ca] of ~5 kDa, #1"),
        (r"NF-\textkappa{}B, $\upalpha$", "NF-\u03baB, \u03b1"),
        ("from $5 to $10", "from $5 to $10"),
        (r"\texttt{tool} at \url{http://a.org/b_c}", "tool at http://a.org/b_c"),
    ],
)
def test_latex_becomes_text(warehouse, latex, expected):
    [paper] = read_records(warehouse.write_file(f"@misc{{key, title = {{{latex}}}}}"))
    assert paper.title == expected


def test_arxiv_eprint_and_pmid_of_erratum_are_not_pmids(warehouse):
    content = "@misc{key, title = {Roots}, eprint = {0704001}, note = {Erratum in PMID: 9}}"
    assert read_records(warehouse.write_file(content))[0].pmid is None


def test_web_of_science_retraction_early_access_and_anonymous_author(warehouse, caplog):
    content = "PT J\nAU [Anonymous]\nTI Roots\nDT Article; Retracted Publication\nEA MAY 2024\nER\n"
    [paper] = read_records(warehouse.write_file(content))
    assert (paper.is_retracted, paper.year, paper.authors) == (True, 2024, None)
    assert "no final EF line" in caplog.text


def test_csv_with_bibtex_cell_is_a_table(warehouse):
    content = 'pmid,title,citation\n7,Roots,"\n@article{key, title = {Other}}"\n'
    assert read_records(warehouse.write_file(content))[0].title == "Roots"


def test_malformed_entry_is_listed_and_others_are_loaded(warehouse):
    entries = [f"@misc{{key{number}, title = {{Paper {number}}}}}\n" for number in range(30)]
    entries[1] = "@misc{open, title = {Unclosed}\n"
    warehouse.load("".join(entries))
    assert warehouse.fetch_column("SELECT count(*) FROM publication") == [29]
    assert warehouse.fetch_column("SELECT line FROM rejected_row") == [2]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PLAIN_TEXT.partition("UT")[0], "line 3 has no ER line"),
        (PLAIN_TEXT + PLAIN_TEXT.replace("PT J\n", ""), "has no PT line"),
        (PLAIN_TEXT.replace("PM 7", "PM x"), "'x' is not a PMID"),
        (PLAIN_TEXT.partition("PT")[0], "it has no papers"),
        (TAB_HEADER, "it has no papers"),
        (TAB_DELIMITED.partition("\tWOS")[0], "9 cells, and the header has 10"),
        (BIBTEX + BIBTEX[:90], "line 11 is incomplete"),
        (BIBTEX + BIBTEX[1:], "fields outside an entry"),
        (BIBTEX.replace("again},", "again}},"), "fields outside an entry"),
        (BIBTEX.replace("again},", "again}"), "line 1"),
        (BIBTEX.replace("Deep", "{" * 2000 + "}" * 2000), "LaTeX cannot be decoded"),
        (BIBTEX.replace("2001,", "2001, stray"), "is not a field name"),
        ("@comment{nothing}\n", "it has no papers"),
    ],
    ids=lambda value: value[-25:],
)
def test_damaged_export_is_rejected(warehouse, content, message):
    warehouse.assert_load_rejected(content, match=message)


@pytest.mark.parametrize("name", ["p78_wos_plain.txt", "p78_wos_tab.txt", "p78_wos.bib"])
def test_shared_web_of_science_cases(warehouse, real_data_directory, name):
    gowh.load(real_data_directory.parent / "cases" / name, db=warehouse.db)
    counts = warehouse.fetch_rows("SELECT count(*), count(abstract), count(doi) FROM publication")
    assert counts == [(2, 1, 1)]
