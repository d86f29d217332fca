import gzip
import json
import time

import pytest

from gowh.warehouse.errors import GowhError
from gowh.warehouse.papers.query_papers import read_records
from gowh.warehouse.sources.papers.authors import build_author_id, split_authors
from gowh.warehouse.sources.papers.id_lists import read_id_list
from gowh.warehouse.sources.papers.pmids import parse_pmid
from tests.support.synthetic_corpus import build_article, build_jsonl, build_pubmed_xml

XML = build_pubmed_xml(
    build_article(
        7,
        "<Journal><JournalIssue><PubDate><Year>2001</Year></PubDate></JournalIssue></Journal>"
        "<ArticleTitle>On roots, again</ArticleTitle>"
        '<ELocationID EIdType="doi">10.1000/AB</ELocationID>'
        "<Abstract><AbstractText>Roots grow down.</AbstractText></Abstract><AuthorList>"
        "<Author><LastName>Smith</LastName><ForeName>John A</ForeName></Author>"
        "<Author><LastName>Núñez</LastName><Initials>M</Initials></Author></AuthorList>",
    )
)
MEDLINE = """
PMID- 7
DP  - 2001 Feb
TI  - On roots,
      again
LID - S123 [pii]
LID - 10.1000/AB [doi]
AB  - Roots grow down.
FAU - Smith, John A
AU  - Smith JA
FAU - Núñez, María
AU  - Núñez M
"""
RIS = """TY  - JOUR
TI  - On roots, again
AU  - Smith, J. A.
AU  - Núñez, M.
AB  - Roots grow
down.
PY  - 2001///
DO  - https://doi.org/10.1000/ab
AN  - 7
DP  - NLM
ER  -
"""
CSV = """pmid,title,abstract,year,authors,doi
7,"On roots, again",Roots grow down.,2001,"Smith JA, Nunez M.",10.1000/ab
"""
PAPER_FIELDS = {"title": "On roots, again", "abstract": "Roots grow down.", "doi": "10.1000/ab"}
FORMAT_VARIANTS = {
    "xml": XML,
    "xml, gzipped": gzip.compress(XML.encode()),
    "xml below blank lines": "\n\n" + XML,
    "xml with comments": XML.replace(">Smith<", "><!-- sic -->Smith<").replace(
        "On ", "On <?pi x?>"
    ),
    "xml in an envelope": XML.replace("?>", "?><Reply><Id/>") + "</Reply>",
    "medline": MEDLINE,
    "medline of a word processor": MEDLINE.replace("  - ", "\xa0\xa0\u2013\xa0"),
    "medline in lower case": MEDLINE.replace("PMID-", "pmid-").replace("AB  -", "Ab  -"),
    "medline in a code fence": "```"
    + MEDLINE.replace("AB  - Roots grow down.\n", "")
    + "AB  - Roots grow down.\n```\n",
    "ris of a word processor": RIS.replace("AB  - ", "AB\xa0\xa0\u2013 "),
    "ris in lower case": RIS.replace("TY", "ty").replace("TI", "ti").replace("ER", "er"),
    "csv in a code fence": f"```csv\n{CSV}```\n",
    "csv with invisible characters": CSV.replace("On roots,", "On\xa0\x1b[1mro\xadots,"),
    "csv with formatted numbers": CSV.replace("2001", '"2,001"').replace("\n7,", "\n\uff17.00,"),
    "medline, CRLF": MEDLINE.replace("\n", "\r\n"),
    "ris": "\ufeff" + RIS,
    "ris of Embase": RIS.replace("AN  - 7\nDP  - NLM", "AN  - 99\nC5  - 7\nDB  - Embase"),
    "ris with a link": RIS.replace(
        "AN  - 7\nDP  - NLM", "UR  - https://pubmed.ncbi.nlm.nih.gov/7/"
    ),
    "csv": CSV,
    "csv below a title": "Reading list,,\n\n" + CSV + ",,,,,\n",
    "csv of a spreadsheet": "PubMed ID;Title;ABSTRACT;Publication Year;Authors;DOI\n"
    '7.0;On roots, again; Roots grow down. ;2001.0;"Smith J.A.; Núñez M.";doi:10.1000/ab',
    "csv of pandas": CSV.replace("Smith JA, Nunez M.", "['Smith JA', 'Nunez M']"),
    "csv, concatenated": CSV.replace("\n", "\n" + CSV.split("\n")[0] + "\n", 1),
    "tsv": "title\tabstract\tpmid\tyear\tauthors\tdoi\nOn roots, again\tRoots grow down.\tPMID: 7"
    "\t2001-02-03\tJohn A. Smith and Maria Nunez\t10.1000/ab\n",
    "csv of Zotero": CSV.replace("pmid", "Extra").replace("\n7,", "\nPMID: 7 PMCID: PMC1,"),
    "jsonl": build_jsonl(
        PAPER_FIELDS | {"pmid": "7", "year": 2001, "authors": ["Smith JA", "Núñez M"]}
    ),
}


def read_content(warehouse, content):
    return read_records(warehouse.write_file(content))


@pytest.mark.parametrize("variant", FORMAT_VARIANTS)
def test_format_variants_yield_same_paper(warehouse, variant):
    [paper] = read_content(warehouse, FORMAT_VARIANTS[variant])
    assert (paper.pmid, paper.year, paper.author_ids) == (7, 2001, ["smith ja", "nunez m"])
    assert {"title": paper.title, "abstract": paper.abstract, "doi": paper.doi} == PAPER_FIELDS


def test_inline_tag_text_is_included(warehouse):
    article_content = (
        "<ArticleTitle><i>abc</i> <b>binds</b> H<sub>2</sub>O</ArticleTitle>"
        "<Abstract><AbstractText>The <i>abc</i> gene</AbstractText></Abstract>"
    )
    [paper] = read_content(warehouse, build_pubmed_xml(build_article(1, article_content)))
    assert (paper.title, paper.abstract) == ("abc binds H2O", "The abc gene")


def test_structured_abstract_keeps_section_order(warehouse):
    article_content = (
        '<Abstract><AbstractText Label="AIM">To see.</AbstractText>'
        '<AbstractText Label="RESULT">We saw.</AbstractText></Abstract>'
    )
    other_abstract = "<OtherAbstract><AbstractText>Wir sahen.</AbstractText></OtherAbstract>"
    [paper] = read_content(
        warehouse, build_pubmed_xml(build_article(1, article_content, other_abstract))
    )
    assert paper.abstract == "AIM: To see. RESULT: We saw."


def test_free_text_dates_and_book_records_are_parsed(warehouse):
    date = "<PubDate><MedlineDate>1998 Dec-1999 Jan</MedlineDate></PubDate>"
    book = (
        "<PubmedBookArticle><BookDocument><PMID>{}</PMID><Book><BookTitle>Book</BookTitle>"
        '<PubDate><Year>2012</Year></PubDate><AuthorList Type="editors"><Author><LastName>Ed'
        "</LastName></Author></AuthorList></Book>{}</BookDocument></PubmedBookArticle>"
    )
    papers = read_content(
        warehouse,
        build_pubmed_xml(
            build_article(1, f"<Journal><JournalIssue>{date}</JournalIssue></Journal>"),
            book.format(2, ""),
            book.format(3, "<ArticleTitle>Chapter</ArticleTitle>"),
        ),
    )
    assert [(paper.year, paper.title, paper.authors) for paper in papers] == [
        (1998, None, None),
        (2012, "Book", None),
        (2012, "Chapter", None),
    ]


def test_doi_of_reference_is_not_used_for_paper(warehouse):
    ids = '<ArticleIdList><ArticleId IdType="doi">10.1000/{}</ArticleId>{}</ArticleIdList>'
    cited = ids.format("cited", '<ArticleId IdType="pubmed">9</ArticleId>')
    references = f"<ReferenceList><Reference>{cited}</Reference></ReferenceList>"
    with_doi, without_doi = read_content(
        warehouse,
        build_pubmed_xml(
            build_article(1, data=ids.format("own", "") + references),
            build_article(2, data=references),
        ),
    )
    assert (with_doi.doi, with_doi.cited_pmids, without_doi.doi) == ("10.1000/own", [9], None)


def test_xml_has_no_line_length_limit(warehouse):
    records = [
        build_article(pmid, f"<ArticleTitle>{'x' * 9000}</ArticleTitle>") for pmid in range(1, 99)
    ]
    assert len(read_content(warehouse, build_pubmed_xml(*records))) == 98


def test_accession_of_other_database_is_not_pmid(warehouse):
    [paper] = read_content(warehouse, RIS.replace("DP  - NLM", "DB  - PsycINFO"))
    assert paper.pmid is None


@pytest.mark.parametrize(
    ("cell", "pmids"),
    [
        ("1;2", [1, 2]),
        ("PMID:1|PMID:2", [1, 2]),
        ("1.0", [1]),
        ("Cell 2001 12:3 PMID: 4", [4]),
        ("10.1016/0092-8674(90)90001-5", None),
        ("1;doi:10.1/x;https://pubmed.ncbi.nlm.nih.gov/2/", [1, 2]),
        ('"[np.int64(1), np.int64(2)]"', [1, 2]),
    ],
)
def test_reference_cell_yields_pmids(warehouse, cell, pmids):
    [paper] = read_content(warehouse, f"pmid,references\n7,{cell}\n")
    assert paper.cited_pmids == pmids


@pytest.mark.parametrize(
    ("expected", "names"),
    {
        "wang xm": ["Wang, Xiao-ming", "Wang XM et al.", "Wang, Xiao Ming H", "Xiao-Ming WANG"],
        "groupe v": ["Groupé V"],
        "smith ja": ["Smith JA", "Smith, John A", "Smith J.A.", "Smith J. A.", "John A. Smith"],
        "smith j": ["SMITH, JOHN", "Smith J Jr", "Smith, John, 3rd", "Smith J. III", "smith, john"],
        "vanderberg jp": ["van der Berg JP", "Van der Berg, Jean-Pierre", "J.-P. van der Berg"],
        "oconnor r": ["O'Connor R", "O\u2019Connor, Rebecca"],
        "li x": ["Li X", "Li, Xin", "Xin Li", "LI X"],
        "theflygroup": ["The Fly Group"],
    }.items(),
)
def test_name_notations_yield_same_author_id(expected, names):
    assert {build_author_id(name) for name in names} == {expected}


@pytest.mark.parametrize(
    "cell",
    [
        "Smith JA, de Vries B.",
        "Smith, J.A., de Vries, B.",
        "Smith, John A; de Vries, Bo",
        "Smith, John A. and de Vries, Bo",
        "['Smith JA' 'de Vries B']",
        "Smith JA, de Vries B, et al.",
        "John A Smith, Bo de Vries",
        "Smith, J. A., Jr., & de Vries, B.",
    ],
)
def test_author_cell_is_split(cell):
    assert [build_author_id(name.strip()) for name in split_authors(cell)] == [
        "smith ja",
        "devries b",
    ]


def test_surname_equal_to_particle_is_preserved():
    assert split_authors("Du X, Le T, Li Y") == ["Du X", "Le T", "Li Y"]
    assert split_authors("Du, Xiao Ming, Le, T.") == ["Du, Xiao Ming", "Le, T."]


NESTED_ENTITIES = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (XML[:-40], "cut off"),
        (RIS[:-7], "no ER line"),
        (CSV[:-16], "quotes of the row at line 2"),
        (build_jsonl(PAPER_FIELDS) + '{"title": "On ro', "cut off"),
        (build_pubmed_xml(), "no papers"),
        (build_pubmed_xml(build_article(1), "<ERROR>Backend failed</ERROR>"), "Backend failed"),
        ("<eFetchResult><ERROR>No id</ERROR></eFetchResult>", "no PubMed records"),
        (
            f'<!DOCTYPE a [<!ENTITY e0 "x">{NESTED_ENTITIES}]>'
            "<MedlineCitation>&e9;</MedlineCitation>",
            "entities expand",
        ),
        ('[{"pmid": 1}]', "JSON Lines"),
        ("pmid,title\n1.23E+07,x\n", "line 2: '1.23E\\+07' is not a PMID"),
        ("pmid,title,year\n1,Roots, again,2001\n", "4 cells"),
        ("pmid,title,title\n1,a,b\n", "2 of its columns contain the title"),
        ("pmid,retracted\n1,WAHR\n", "write yes or no"),
        ("pmid,title\n", "no papers"),
        ('pmid,references\n1,"12,345,678"\n', "line 2: '12,345,678' may be one PMID or several"),
        (
            build_jsonl(PAPER_FIELDS) + '{"pmid": x}\n',
            "line 2: .*not one JSON object: .* at character 10",
        ),
        (RIS + RIS.replace("TY  - JOUR", ""), "after the one at line 1 has no TY line"),
        (RIS.replace("TY  - JOUR\n", "") + RIS, "title at line 1 has no TY line"),
        (MEDLINE + MEDLINE.replace("PMID- 7", ""), "after the one at line 2 has no PMID line"),
        (XML + "\n" + XML, "concatenated files"),
        (build_pubmed_xml("<PubmedArticle/>"), "no MedlineCitation"),
        (build_jsonl({"name": "x"}), "no PMID, DOI, title or abstract"),
    ],
)
def test_invalid_file_is_rejected(warehouse, content, message):
    warehouse.assert_load_rejected(content, match=message)


def test_misspelt_column_and_invalid_year_log_warnings(warehouse, caplog):
    read_content(warehouse, "pmid,abstact,PMCID,year\n1,Text,PMC1,1/5/19\n")
    assert [message.split()[-1] for message in caplog.messages] == ["'abstract'?", "year."]


def test_external_entity_is_not_resolved(warehouse):
    secret = warehouse.write_file("private words", "secret.txt")
    doctype = f'<!DOCTYPE a [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    warehouse.assert_load_rejected(
        doctype + build_article(1, "<ArticleTitle>&x;</ArticleTitle>"), match="damaged"
    )


def build_titled_article(title, doctype=""):
    return doctype + build_article(1, f"<ArticleTitle>{title}</ArticleTitle>")


def build_entity_article(depth, text, reference_count):
    chain = "".join(f'<!ENTITY e{n} "&e{n - 1};">' for n in range(2, depth + 1))
    return build_titled_article(
        f"&e{depth};" * reference_count, f'<!DOCTYPE a [<!ENTITY e1 "{text}">{chain}]>'
    )


# The builder, an accepted size, a rejected size, and the expected message.
LIMITS = {
    "expansion": (lambda n: build_entity_article(1, "x" * 10**5, n), 9, 11, "expand to over 1 MB"),
    "entity depth": (
        lambda n: build_entity_article(n, "x", 1),
        19,
        20,
        "entities are nested 20 deep",
    ),
    "XML depth": (
        lambda n: build_titled_article("<i>" * (n - 4) + "</i>" * (n - 4)),
        256,
        257,
        "over 256 deep",
    ),
    "text": (
        lambda n: build_titled_article("x" * n),
        9_999_000,
        10_000_001,
        "text.* of over 10 MB",
    ),
    "record": (
        lambda n: build_titled_article(f"<i>{'x' * 999_000}</i>" * n),
        30,
        31,
        "record of over 30 MB",
    ),
    "JSON depth": (
        lambda n: '{"pmid": 1, "x": ' + "[" * (n - 1) + "]" * (n - 1) + "}\n",
        100,
        101,
        "line 1 is nested over 100 deep",
    ),
}


@pytest.mark.parametrize("limit", LIMITS)
def test_parser_limit_is_enforced_at_boundary(warehouse, limit):
    build, accepted_size, rejected_size, message = LIMITS[limit]
    warehouse.assert_load_rejected(build(rejected_size), match=message)
    assert warehouse.load(build(accepted_size))["row_count"].tolist() == [1]


def test_json_beyond_recursion_limit_reports_depth_limit(warehouse):
    warehouse.assert_load_rejected('{"x": ' + "[" * 100_000, match="nested over 100 deep")


def test_size_limit_applies_per_record(warehouse):
    notes = f"<GeneralNote>{'x' * 10**6}</GeneralNote>"
    content = build_pubmed_xml(
        "<Part>", *(build_article(n, citation=notes) for n in range(1, 41)), "</Part>"
    )
    assert [paper.pmid for paper in read_content(warehouse, content)] == list(range(1, 41))


@pytest.mark.parametrize("unit", [",", ". ", "a,", "pmid1", "]"])
def test_repetitive_field_is_parsed_within_5_seconds(warehouse, unit):
    repeated_text = unit * (60_000 // len(unit)) + "x/y"
    start_time = time.process_time()
    read_content(
        warehouse, build_jsonl({"pmid": 1, "authors": repeated_text, "references": repeated_text})
    )
    assert time.process_time() - start_time < 5


@pytest.mark.parametrize("content", [MEDLINE.lstrip(), RIS, CSV, FORMAT_VARIANTS["jsonl"]])
def test_concatenated_files_may_each_have_byte_order_mark(warehouse, content):
    assert read_content(warehouse, f"\ufeff{content}" * 2) == read_content(warehouse, content) * 2


def test_json_escapes_yield_no_nul_or_lone_surrogate(warehouse):
    warehouse.load(json.dumps({"pmid": 1, "title": "a\0b\ud83d \U0001f331 p<q and q>r"}))
    assert warehouse.fetch_column("SELECT title FROM publication") == ["ab \U0001f331 p<q and q>r"]


@pytest.mark.parametrize(
    ("pmid", "notations"),
    {
        12345678: [
            "12,345,678",
            "12.345.678",
            "12\u202f345\u202f678",
            "12'345'678",
            "1.2345678E+07",
        ],
        12345: [
            "12,345.00",
            "12.345,0",
            "12345,0",
            "PMID 012345",
            "pubmed.ncbi.nlm.nih.gov/12345/",
        ],
        None: ["12,000", "12.000", "1.23E+07", "12,34", "1.5", "0", "-1", "\xb2", "1234567890"],
    }.items(),
)
def test_pmid_notations_are_parsed(pmid, notations):
    assert {parse_pmid(notation) for notation in notations} == {pmid}


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff1001\r\n\r\nPMID: 22\r\n",
        "1001, 22",
        '"1001.0";;\n"22";;\n;;\n',
        "To read in 2024\n\n1001\n22\n",
        'Export\nPubMed ID\n"1,001"\n22\n',
        "```\n1001\n22\n```\n",
    ],
)
def test_list_variants_yield_same_pmids(warehouse, content):
    assert read_id_list(warehouse.write_file(content)) == [1001, 22]


@pytest.mark.parametrize(
    "content",
    ["", "pmid,year\n1,2001\n2,2002\n", "title\n1984\n", "PMID- 7\nTI  - Roots\n", RIS, XML],
)
def test_paper_file_is_not_pmid_list(warehouse, content):
    assert read_id_list(warehouse.write_file(content)) == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1\n12,345,678\n", "line 2 .* may be one PMID or several"),
        ("1\n2\n1.23E+07\n", "line 3 .* is not a PMID"),
    ],
)
def test_invalid_pmid_list_reports_line_number(warehouse, content, message):
    with pytest.raises(GowhError, match=message):
        read_id_list(warehouse.write_file(content))
