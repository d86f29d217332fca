from datetime import date

import pytest

from tests.support.input_builders import (
    A,
    B,
    C,
    build_gaf,
    build_obo,
    build_padding_rows,
    build_row,
)


def test_all_17_columns_are_stored(warehouse):
    line = build_row(
        "P1",
        B,
        "IPI",
        "involved_in",
        reference="X:1|PMID:2",
        with_from="UniProtKB:P2",
        synonyms="one|two",
        taxon="taxon:9606|taxon:1280",
        extension="part_of(CL:1)",
        form="UniProtKB:P1-2",
    )
    warehouse.load(build_obo(), build_gaf(line))
    assert warehouse.fetch_rows(
        "SELECT gene_id, symbol, qualifier, term_id, reference, evidence, with_from, "
        "written_aspect, gene_name, gene_synonyms, gene_type, taxon_id, interacting_taxon_id, "
        "annotated_on, assigned_by, extension, product_form FROM annotation"
    ) == [
        (
            *("UniProtKB:P1", "p1", "involved_in", B, "X:1|PMID:2", "IPI", "UniProtKB:P2"),
            *("P", "protein P1", "one|two", "protein", 9606, 1280),
            *(date(2019, 6, 1), "UniProt", "part_of(CL:1)", "UniProtKB:P1-2"),
        )
    ]


def test_qualifiers_are_case_insensitive(warehouse):
    qualifiers = ["CONTRIBUTES_TO", "not|enables", "NOT enables", "enables|Not", "annotates"]
    warehouse.load(
        build_obo(),
        build_gaf(*(build_row("P1", B, qualifier=qualifier) for qualifier in qualifiers)),
    )
    assert warehouse.fetch_rows("SELECT qualifier, is_negated FROM annotation ORDER BY line") == [
        ("contributes_to", False),
        ("not|enables", True),
        ("not enables", True),
        ("enables|not", True),
        ("annotates", False),
    ]


def test_gaf_without_header_uses_newest_row_date(warehouse, caplog):
    rows = [build_row("P1", B, date="20180304"), build_row("P2", B, date="20170101")]
    warehouse.load(build_obo(), "\n".join([*rows, build_row("P3", B, date="29990101")]))
    warehouse.load(build_row("P1", B), date="2020-02-02")
    assert warehouse.fetch_column("SELECT name FROM snapshot ORDER BY 1") == [
        "human-2018-03-04",
        "human-2020-02-02",
    ]
    assert "no gaf-version line" in caplog.text


@pytest.mark.parametrize(
    "header",
    [
        "!Generated: 2021-04-27 09:47",
        "!date-generated: 20210427",
        "!date-generated: 2021-04-27T10:00\n!date-generated: 2021-01-01",
        "!Date Generated: 2021-04-27 10:16:57.171235",
        "!Submission Date: 04/27/2021",
    ],
)
def test_header_date_formats_are_parsed(warehouse, header):
    warehouse.load(build_obo(), f"{header}\n{build_row('P1', B)}\n")
    assert warehouse.fetch_column("SELECT taken_on FROM snapshot") == [date(2021, 4, 27)]


def test_missing_trailing_columns_are_null(warehouse):
    complete_row = build_row("P1", B)
    warehouse.load(
        build_obo(),
        build_gaf(complete_row[:-2] + "\r", complete_row[:-1], complete_row, complete_row + "\t\t"),
    )
    query = "SELECT assigned_by, extension, product_form FROM annotation"
    assert warehouse.fetch_rows(query) == [("UniProt", None, None)] * 4


def test_malformed_row_is_stored_in_rejected_row(warehouse):
    malformed_row = build_row("", B, db="")
    summary = warehouse.load(
        build_obo(),
        build_gaf(*build_padding_rows(500), "", malformed_row, *build_padding_rows(499)),
    )
    assert summary.iloc[1][["row_count", "rejected"]].tolist() == [999, 1]
    assert warehouse.fetch_rows("SELECT file, line, reason, text FROM rejected_row") == [
        ("input1", 504, "no database or no gene id", malformed_row)
    ]


def test_rejected_rows_have_specific_reasons(warehouse):
    rows_by_reason = {
        "3 columns": "a\tb\tc",
        "18 columns": build_row("P1", B) + "\tsurplus",
        "an invisible character": build_row("\x1b[32mP1", B),
        '"GO:123" is not a GO id': build_row("P1", "GO:123"),
        '"GUESS" is not an evidence': build_row("P1", B, "GUESS"),
        '"human" is not a taxon': build_row("P1", B, taxon="human"),
        '"20191301" is not a date': build_row("P1", B, date="20191301"),
        '"2010111" is not a date': build_row("P1", B, date="2010111"),
        '"01-02-03" is not a date': build_row("P1", B, date="01-02-03"),
    }
    warehouse.load(build_obo(), build_gaf(*build_padding_rows(200), *rows_by_reason.values()))
    reasons = warehouse.fetch_column("SELECT reason FROM rejected_row ORDER BY line")
    assert [
        reason[: len(prefix)] for reason, prefix in zip(reasons, rows_by_reason, strict=True)
    ] == [*rows_by_reason]


def test_exclamation_marks_and_quotes_are_preserved(warehouse):
    names = ["yes! protein", '"opens', 'closes"']
    warehouse.load(build_obo(), build_gaf(*(build_row("P1", B, name=name) for name in names)))
    assert warehouse.fetch_column("SELECT gene_name FROM annotation ORDER BY line") == names


def test_quoted_and_padded_rows_equal_plain_row(warehouse):
    plain_row = build_row("P1", B, name='alpha, "B"')
    quoted = "\t".join('"' + cell.replace('"', '""') + '"' for cell in plain_row.split("\t"))
    padded = "\t".join(f" {cell} " for cell in plain_row.split("\t"))
    reformatted_row = build_row(
        "P1", B.lower(), "ida", name='alpha, "B"', date="2019-06-01", taxon="9606"
    )
    warehouse.load(
        build_obo(),
        build_gaf(plain_row, quoted, "\t" * 16, padded, reformatted_row, header='"!a, b"\t\t\n'),
    )
    assert warehouse.fetch_column("SELECT line FROM annotation ORDER BY 1") == [4, 5, 7, 8]
    assert len(warehouse.fetch_rows("SELECT DISTINCT * EXCLUDE line FROM annotation")) == 1


INVALID_FILES = {
    "no rows": (build_gaf(), "no annotation rows"),
    "ends in mid-row": (
        build_gaf(*build_padding_rows(99)) + "UniProtKB\tP1\ta\t\tGO:000",
        "cut off",
    ),
    "ends in the last columns": (build_gaf(*build_padding_rows(99))[:-5], "column 15.*cut off"),
    "over 5% malformed": (
        build_gaf(*["junk"] * 6, *build_padding_rows(94)),
        "6 of its 100 rows are malformed",
    ),
    "no date": (build_row("P1", C, date=""), "--date"),
}


@pytest.mark.parametrize("case", INVALID_FILES)
def test_invalid_file_is_rejected(warehouse, case):
    warehouse.load(build_obo(), build_gaf(build_row("P1", A)))
    content, message = INVALID_FILES[case]
    warehouse.assert_load_rejected(content, match=message)


def test_5_percent_malformed_and_no_final_newline_are_accepted(warehouse):
    warehouse.load(build_obo(), build_gaf(*["junk"] * 5, *build_padding_rows(95))[:-1])
    assert warehouse.fetch_column("SELECT count(*) FROM annotation") == [95]
