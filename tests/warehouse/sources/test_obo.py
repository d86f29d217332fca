import datetime

import pytest

from tests.support.input_builders import (
    TERMS,
    A,
    B,
    C,
    D,
    E,
    R,
    X,
    build_obo,
    build_obsolete_term,
    build_term,
)


def test_all_supported_tags_are_stored(warehouse):
    stanza = build_term(
        C,
        f"alt_id: {X}",
        'def: "A thing." [GOC:x, PMID:1]',
        "comment: Use with care.",
        "subset: goslim_generic",
        'synonym: "sea" EXACT systematic_synonym [GOC:x]',
        'synonym: "see" []',
        'xref: Reactome:R-1 "A reaction"',
        f"is_a: {B} ! b",
        f"intersection_of: {A} ! a",
        f"intersection_of: part_of {R} ! r",
        f"disjoint_from: {E} ! e",
        f"relationship: has_part {D} ! d",
    )
    warehouse.load(build_obo(stanza) + "\n[Typedef]\nid: has_part\nname: has part\nis_a: other\n")

    def fetch_term_rows(columns, relation):
        return set(warehouse.fetch_rows(f"SELECT {columns} FROM {relation} WHERE term_id = ?", C))

    assert warehouse.fetch_column("SELECT term_id FROM term ORDER BY 1") == sorted(TERMS)
    assert fetch_term_rows("aspect, definition, comment", "term") == {
        ("BP", "A thing.", "Use with care.")
    }
    assert fetch_term_rows("synonym, scope", "term_synonym") == {
        ("sea", "EXACT"),
        ("see", "RELATED"),
    }
    assert fetch_term_rows("subset", "term_subset") == {("goslim_generic",)}
    assert fetch_term_rows("xref", "term_xref") == {("Reactome:R-1",)}
    relations = {("is_a", B), ("disjoint_from", E), ("has_part", D)}
    assert fetch_term_rows("relation, target_id", "term_relation") == relations
    clauses = {("is_a", A), ("part_of", R)}
    assert fetch_term_rows("relation, target_id", "history.term_intersection") == clauses
    assert warehouse.fetch_rows("FROM term_successor") == [(X, "merged", C)]


def test_brace_in_name_is_not_modifier(warehouse):
    warehouse.load(
        build_obo(
            build_term(C, f'is_a: {B} {{source="y"}} ! b', name="N-{acetyl}-x"),
            build_term(E, f"is_a: {A}", name='x {y} {source="z"} ! remark'),
        )
    )
    names = warehouse.fetch_column(
        "SELECT name FROM term WHERE term_id IN (?, ?) ORDER BY term_id", C, E
    )
    assert names == ["N-{acetyl}-x", "x {y}"]
    assert warehouse.fetch_column("SELECT target_id FROM term_relation WHERE term_id = ?", C) == [B]


@pytest.mark.parametrize(
    ("raw_value", "expected"),
    [
        pytest.param(r'"say \"hi\"! ok" []', 'say "hi"! ok', id="escaped quotes"),
        pytest.param('"d" [URL:a b]', "d", id="space in xref"),
        (r'"a\nb\Wc\: {d}\\" [] ! x', "a\nb c: {d}\\"),
        (r'"not a newline: \\n" []', r"not a newline: \n"),
        ('"one \\\ntwo \\\nthree" []', "one two three"),
    ],
)
def test_quoted_text_is_unescaped_and_comments_are_skipped(warehouse, raw_value, expected):
    text = build_obo(build_term(C, "! a remark", f"def: {raw_value}", f"is_a: {B}"))
    warehouse.load(text.replace("\n", "\n! note\n", 1))
    assert warehouse.fetch_column("SELECT definition FROM term WHERE term_id = ?", C) == [expected]
    assert warehouse.fetch_column("SELECT name FROM release") == ["go-2020-01-01"]


def test_surrounding_whitespace_is_ignored(warehouse):
    warehouse.load(
        build_obo(), "".join(f" {line} \t\n" for line in build_obo(date="2021-01-01").splitlines())
    )
    for macro in ("term_at", "term_ancestor_at"):
        clean, padded = (f"FROM {macro}('go-{year}-01-01') ORDER BY ALL" for year in (2020, 2021))
        assert warehouse.fetch_rows(clean) == warehouse.fetch_rows(padded)


def test_legacy_header_date_is_day_month_year(warehouse):
    warehouse.load(build_obo(date=None, header="data-version: 1.1.2476\ndate: 04:01:2012 11:50\n"))
    assert warehouse.fetch_column("SELECT released_on FROM release") == [datetime.date(2012, 1, 4)]


def test_obsolete_term_is_stored(warehouse):
    warehouse.load(build_obo(build_obsolete_term(X)))
    query = "SELECT name, is_obsolete FROM term WHERE term_id = ?"
    assert warehouse.fetch_rows(query, X) == [(f"term {X}", True)]


INVALID_FILES = {
    "undefined parent": (
        build_obo(build_term(C, f"is_a: {B}"), base={}),
        f"refers to {B}.*cut off",
    ),
    "no terms": (build_obo(base={}), "no terms"),
    "cycle": (
        build_obo(build_term(B, f"is_a: {A}", f"relationship: part_of {C}")),
        f"cycle through {B}, {C};",
    ),
    "self loop": (build_obo(build_term(B, f"is_a: {B}")), f"cycle through {B};"),
    "truncated in an id": (build_obo() + "is_a: GO:00", "GO:00, which is never defined"),
    "truncated in a tag": (build_obo() + "relationsh", "cut off"),
    "truncated in a stanza": (build_obo() + f"\n[Term]\nid: {X}\n", "lacks an id or a name"),
    "duplicate term": (build_obo() + "\n" + TERMS[B], f"{B} is defined again"),
    "stanza's case": (
        build_obo() + "\n" + build_term(X).replace("Term", "TERM"),
        r"must be \[Term\]",
    ),
    "tag's case": (build_obo(build_term(C, f"Is_a: {B}")), 'tag "Is_a" at line .* must be "is_a"'),
    "space after a tag": (build_obo(build_term(C, f"is_a : {B}")), 'must be "is_a"'),
    "spreadsheet's quotes": (build_obo(build_term(C, '"def: ""A thing."" []"')), 'must be "def"'),
    "id's case": (build_obo(build_term(C, f"alt_id: {X.lower()}")), "GO: in upper case"),
    "target's case": (
        build_obo(build_term(D, f"relationship: part_of {B.lower()}")),
        "never defined",
    ),
    "another ontology": (build_obo().replace("molecular_function", "anatomy"), "three namespaces"),
}


@pytest.mark.parametrize("case", INVALID_FILES)
def test_invalid_ontology_is_rejected(warehouse, case):
    content, message = INVALID_FILES[case]
    warehouse.assert_load_rejected(content, match=message)


@pytest.mark.parametrize("fraction", [0.3, 0.9, 0.999])
def test_real_release_truncated_between_stanzas_is_rejected(warehouse, bundled_files, fraction):
    stanzas = bundled_files["go_2019-01-27.obo"].read_text().split("\n\n")
    warehouse.assert_load_rejected(
        "\n\n".join(stanzas[: int(fraction * len(stanzas))]) + "\n", match="cut off"
    )


def test_real_release_truncated_in_last_term_is_rejected(warehouse, bundled_files):
    text = bundled_files["go_2019-01-27.obo"].read_text()
    warehouse.assert_load_rejected(
        text[: text.rindex("synonym: ") + 20], match="last term.*cut off"
    )


def test_relation_is_normalised_and_never_defaulted(warehouse):
    warehouse.load(
        build_obo(build_term(D, f"relationship: BFO:0000050 {B}", f"relationship: Part_Of {E}"))
    )
    assert warehouse.fetch_column(
        "SELECT ancestor_id FROM term_ancestor WHERE term_id = ? AND distance = 1 ORDER BY 1", D
    ) == [B, E]
    warehouse.assert_load_rejected(
        build_obo(build_term(D, f"relationship: part of {B}")), match="never defined"
    )
