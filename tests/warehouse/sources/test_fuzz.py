"""The parsers return a result or raise GowhError, and round-trip valid input.

GOWH_FUZZ=100 runs 100 times as many examples, with a random seed.
"""

import csv
import io
import json
import os
import re
import textwrap
from contextlib import suppress
from xml.sax.saxutils import escape

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gowh.warehouse.errors import GowhError
from gowh.warehouse.papers.query_papers import read_records
from gowh.warehouse.sources import obo as obo_reader
from gowh.warehouse.sources.papers.authors import build_author_id, split_authors
from gowh.warehouse.sources.papers.id_lists import read_id_list
from gowh.warehouse.sources.papers.pmids import (
    extract_pmids,
    parse_pmid,
    parse_pmids,
)
from gowh.warehouse.sources.text import unpack_file
from tests.support.input_builders import A, B, C, X, build_obo, build_obsolete_term, build_term
from tests.support.synthetic_corpus import build_article, build_jsonl, build_pubmed_xml

SCALE = int(os.environ.get("GOWH_FUZZ", "1"))


def build_fuzz_settings(count):
    return settings(max_examples=count * SCALE, derandomize=SCALE == 1)


@pytest.fixture(scope="module")
def shared_warehouse(create_warehouse):
    return create_warehouse()


SYNTAX_TOKENS = [
    *",;|\"'<>[]{}()\\!:.-/&0²\n\r\t \xa0\ufeff\u2028\x85",
    *("", "et al.", " Jr", " and ", "van ", "PMID:", "PMID- ", "TY  - ", "ER  - ", "[doi]", "```"),
    *("1e400", "9" * 30, "null", "\\ud800", "&#0;", "<i>", "<PMID/>", "<ERROR/>", "<Author/>"),
    *("[Term]", "id: ", "is_a: ", "\\\n", A),
]
noise = st.lists(st.sampled_from(SYNTAX_TOKENS) | st.text(max_size=3), max_size=6).map("".join)


@st.composite
def mutate_text(draw, content):
    """Return `content` with a few words, tags or lines replaced or duplicated."""
    tokens = re.findall(draw(st.sampled_from([r"\w+|\W", r"<[^>]*>|[^<]+", r".*\n?"])), content)
    for _ in range(draw(st.integers(1, 3))):
        index = draw(st.integers(0, len(tokens)))
        tokens[index : index + draw(st.integers(0, 2))] = [
            draw(noise | st.sampled_from(tuple(tokens)))
        ]
    return "".join(tokens)


pmids = st.integers(1, 10**9 - 1)
surnames = st.sampled_from(["Du", "Van", "de Vries"]) | st.text("aenéø", min_size=1).map(
    "Å{}".format
)
initials = st.text("ABJ", min_size=1, max_size=2)
words = st.text("abzAZ019é\u03b1,;|\"'<&-", max_size=8).map("x{}x".format)
sentences = st.lists(words, min_size=1, max_size=12).map(" ".join)
papers = st.fixed_dictionaries(
    {
        "pmid": pmids,
        "title": sentences,
        "abstract": sentences,
        "year": st.integers(1800, 2099),
        "authors": st.lists(st.builds("{}, {}".format, surnames, initials), min_size=2, max_size=3),
    }
)


def format_tagged_record(template, paper):
    abstract = textwrap.wrap(paper["abstract"], 20, break_on_hyphens=False)
    authors = "".join(f"AU  - {name}\n" for name in paper["authors"])
    return template.format_map(paper | {"abstract": "\n      ".join(abstract), "authors": authors})


def build_medline(papers):
    template = "PMID- {pmid}\nDP  - {year}\nTI  - {title}\nAB  - {abstract}\n{authors}\n"
    return "".join(format_tagged_record(template, paper) for paper in papers)


def build_ris(papers):
    template = (
        "TY  - JOUR\nTI  - {title}\nAB  - {abstract}\nPY  - {year}\n{authors}"
        "AN  - {pmid}\nDB  - PubMed\nER  - \n"
    )
    return "".join(format_tagged_record(template, paper) for paper in papers)


def build_csv(papers, delimiter=","):
    writer = csv.DictWriter(table := io.StringIO(), list(papers[0]), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(paper | {"authors": "; ".join(paper["authors"])} for paper in papers)
    return table.getvalue()


def build_xml(papers):
    author = "<Author><LastName>{}</LastName><Initials>{}</Initials></Author>"

    def build_article_content(pmid, title, abstract, year, authors):
        return (
            f"<Journal><JournalIssue><PubDate><Year>{year}</Year></PubDate></JournalIssue>"
            f"</Journal><ArticleTitle>{escape(title)}</ArticleTitle>\n"
            f"<Abstract><AbstractText>{escape(abstract)}</AbstractText></Abstract>\n<AuthorList>"
            f"{''.join(author.format(*name.split(', ')) for name in authors)}</AuthorList>\n"
        )

    return build_pubmed_xml(
        *(build_article(paper["pmid"], build_article_content(**paper)) for paper in papers)
    )


WRITERS = {
    "medline": build_medline,
    "ris": build_ris,
    "csv": build_csv,
    "semicolons": lambda papers: build_csv(papers, ";"),
    "tsv": lambda papers: build_csv(papers, "\t"),
    "jsonl": lambda papers: build_jsonl(*papers),
    "xml": build_xml,
}
PAPER = {"pmid": 7, "title": "On roots", "abstract": "Roots grow down, and shoots up."}
PAPER |= {"year": 2001, "authors": ["Smith, JA", "de Vries, B"]}


def assert_read_or_rejected(shared_warehouse, content):
    with suppress(GowhError):
        for paper in read_records(shared_warehouse.write_file(content, "papers")):
            assert paper.pmid or paper.doi or paper.text_key
            json.dumps(paper, ensure_ascii=False).encode()  # DuckDB rejects lone surrogates.


@build_fuzz_settings(25)
@given(st.lists(papers, min_size=1, max_size=3))
def test_papers_round_trip_in_every_format(shared_warehouse, expected):
    for write in WRITERS.values():
        records = read_records(shared_warehouse.write_file(write(expected), "papers"))
        assert [
            {field: getattr(record, field) for field in PAPER} for record in records
        ] == expected


@pytest.mark.parametrize("variant", WRITERS)
@build_fuzz_settings(50)
@given(data=st.data())
def test_mutated_papers_are_read_or_rejected(shared_warehouse, variant, data):
    assert_read_or_rejected(
        shared_warehouse, data.draw(mutate_text(WRITERS[variant]([PAPER, PAPER])))
    )


FIELDS = [*PAPER, "doi", "references", "retracted", "url", "extra"]
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | noise | st.just("\ud800"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(noise, inner, max_size=2),
    max_leaves=4,
)


@build_fuzz_settings(60)
@given(st.dictionaries(st.sampled_from(FIELDS), json_values, max_size=3))
def test_arbitrary_json_field_is_read_or_rejected(shared_warehouse, members):
    assert_read_or_rejected(shared_warehouse, build_jsonl(PAPER | members))


TAGS = re.findall(
    r"\w+",
    """PubmedArticle PubmedBookArticle MedlineCitation BookDocument DeleteCitation PMID Article Book
    ArticleTitle Abstract AbstractText AuthorList Author LastName ForeName CollectiveName""",
)
elements = st.recursive(
    st.sampled_from(["", "7", "x", "<?pi x?>", "<!-- x -->", "<![CDATA[<]]>", "&e;"]),
    lambda inner: st.builds(
        "<{0}>{1}</{0}>".format, st.sampled_from(TAGS), st.lists(inner, max_size=3).map("".join)
    ),
    max_leaves=6,
)


@build_fuzz_settings(60)
@given(elements, st.sampled_from(["x", build_article(8)]), st.data())
def test_arbitrary_xml_element_is_read_or_rejected(shared_warehouse, element, entity, data):
    content = build_xml([PAPER]).partition("\n")[2]
    index = data.draw(st.sampled_from([tag.end() for tag in re.finditer(">", content)]))
    doctype = f'<!DOCTYPE a [<!ENTITY e "{entity}">]>'
    assert_read_or_rejected(shared_warehouse, doctype + content[:index] + element + content[index:])


@build_fuzz_settings(100)
@given(mutate_text("Smith, J. A., Jr., & de Vries B, et al.") | noise)
def test_arbitrary_authors_yield_valid_ids(cell):
    for name in split_authors(cell):
        assert re.fullmatch(r"\S*( \S+)?", build_author_id(name))


@build_fuzz_settings(40)
@given(surnames, initials)
def test_name_notations_yield_same_author_id(surname, letters):
    dotted = "".join(f"{letter}." for letter in letters)
    names = f"{surname} {letters}", f"{surname}, {dotted}", f"{dotted} {surname}"
    assert len(set(map(build_author_id, names))) == 1
    assert split_authors(", ".join(names[:2])) == list(names[:2])


@build_fuzz_settings(100)
@given(mutate_text("1001\nPMID: 22.0\n1.234E+03, 12.345\n") | noise)
def test_arbitrary_text_yields_valid_pmids_or_error(shared_warehouse, text):
    for parse_text in (
        parse_pmids,
        extract_pmids,
        lambda text: read_id_list(shared_warehouse.write_file(text, "list")),
    ):
        with suppress(GowhError):
            assert all(0 < pmid < 10**9 for pmid in parse_text(text))


@build_fuzz_settings(40)
@given(pmids, st.sampled_from(["{}", "PMID:{}", "pmid {}", "{}.0", "{:,}", "{:09}"]))
def test_pmid_round_trips_unless_ambiguous(pmid, template):
    serialised = template.format(pmid)
    assert parse_pmid(serialised) == (None if re.fullmatch(r"\d+,000", serialised) else pmid)


@pytest.fixture(scope="module")
def parse_obo(shared_warehouse):
    with duckdb.connect() as con:

        def parse_text(content):
            cursor = con.cursor()
            obo_reader.parse_ontology(
                cursor,
                unpack_file(
                    shared_warehouse.write_file(content, "obo"), shared_warehouse.directory / "text"
                ),
            )
            return cursor

        yield parse_text


STANZA = build_term(
    C, f"alt_id: {X}", r'def: "A \"b\"." [x]', 'synonym: "c" EXACT []', f"is_a: {B} ! b"
)


@build_fuzz_settings(25)
@given(
    mutate_text(
        build_obo(build_term(B), STANZA, build_obsolete_term(A, f"replaced_by: {B}"), base={})
    )
)
def test_mutated_obo_is_parsed_or_rejected(parse_obo, content):
    with suppress(GowhError):
        terms = parse_obo(content).sql("SELECT term_id, name FROM obo_term").fetchall()
        assert len(dict(terms)) == len(terms) > 0
        assert not any(None in term for term in terms)


@build_fuzz_settings(15)
@given(st.text('ab é"\\!{}[]:=nWt\n', min_size=1))
def test_obo_definition_round_trips(parse_obo, definition):
    serialised = re.sub(r'["\\]', r"\\\g<0>", definition).replace("\n", r"\n")
    con = parse_obo(build_obo(build_term(A, f'def: "{serialised}" [] ! x'), base={}))
    assert con.sql("SELECT definition FROM obo_term").fetchall() == [(definition,)]
