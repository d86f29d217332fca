import gzip

import pytest

from gowh.warehouse.sources.formats import INPUT_FORMATS
from gowh.warehouse.sources.papers import reader
from gowh.warehouse.sources.short_lines import MAX_SHORT_LINES, limit_short_lines
from tests.support.input_builders import build_gaf, build_obo, build_padding_rows

ROWS = build_gaf(*build_padding_rows(20))
FILE_PREFIXES = {
    "version line": ("!gaf-version: 2.2\n", "gaf"),
    "valid rows": (ROWS, "gaf"),
    "valid rows without a version": (ROWS[ROWS.index("\nUniProtKB") + 1 :], "gaf"),
    "gpad": ("!gpad-version: 2.0\n", "gpad"),
    "obo": (build_obo(), "obo"),
    "medline": ("PMID- 1\n", "medline"),
    "csv": ("pmid,title\n", "csv"),
    "id table": ("ENSG00000141510\tP04637\n" * 50_000, "id_table"),
    "secondary accessions": ("Secondary AC\tPrimary AC\n", "secondary_accessions"),
}


@pytest.mark.parametrize(("prefix", "format_name"), FILE_PREFIXES.values(), ids=FILE_PREFIXES)
def test_short_lines_are_rejected_before_end_of_file(warehouse, prefix, format_name):
    truncated = gzip.compress((prefix + "a\n" * 5 * MAX_SHORT_LINES).encode())[:-20]
    warehouse.assert_load_rejected(
        truncated, match=f"such as 'a', which is too short for the {format_name} format"
    )


def test_minority_of_short_lines_and_blank_lines_are_accepted():
    chunks = ["[Term]\nid: GO:0000001\nname: reproduction\n" * 10**5] * 12 + ["\n" * 3 * 10**6]
    assert list(limit_short_lines(chunks, "obo", INPUT_FORMATS["obo"].min_line_length)) == chunks


def test_malformed_papers_are_rejected_before_end_of_file(warehouse, monkeypatch):
    monkeypatch.setattr(reader, "MAX_REJECTED_RECORDS", 10)
    warehouse.assert_load_rejected(
        "pmid,title\n" + "not an id,Title\n" * 100, match="11 of its first 11 rows"
    )
