"""For any text, the table readers return a result or raise GowhError."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gowh import GowhError
from gowh.warehouse.catalog.id_maps import add_id_map
from gowh.warehouse.catalog.load_options import LoadOptions
from gowh.warehouse.sources.annotations import reader
from gowh.warehouse.sources.gene_list import read_gene_columns
from gowh.warehouse.sources.generic_table import read_table
from gowh.warehouse.sources.taxa import filter_lines_by_taxon
from gowh.warehouse.sources.text import unpack_file
from gowh.warehouse.store.database import open_write_transaction
from tests.support.input_builders import B, C, build_gaf, build_obo, build_row
from tests.warehouse.sources.test_annotation_formats import GENE2GO, ROWS, TABLES, build_gpad

TOKENS = [*'\t\t\n\n,; |"#!-:\\{é\u2028', "gene", "term", "NA", "7157", "1.0", "9" * 30, B, C]
random_text = st.lists(st.sampled_from(TOKENS), max_size=25).map("".join)
VALID_INPUTS = [
    build_gaf(*ROWS),
    build_gpad(ROWS, "2.0"),
    GENE2GO,
    "P1,ENSG1\nP2,7\n",
    *TABLES.values(),
]


@st.composite
def generate_corrupted_text(draw):
    text = draw(st.sampled_from(VALID_INPUTS))
    start = draw(st.integers(0, len(text)))
    return text[:start] + draw(random_text) + text[start + draw(st.integers(0, 40)) :]


@pytest.fixture(scope="module")
def writable_warehouse(create_warehouse):
    warehouse = create_warehouse()
    warehouse.load(build_obo(), build_gaf(build_row("P1", B)))
    with open_write_transaction(warehouse.db) as warehouse.con:
        yield warehouse


@settings(max_examples=300)
@given(random_text | generate_corrupted_text())
def test_fuzzed_gene_list_yields_distinct_entries_or_gowh_error(writable_warehouse, text):
    with suppress(GowhError):
        for genes in read_gene_columns(writable_warehouse.write_file(text, "in")).values():
            assert all(gene and "\n" not in gene for gene in genes)
            assert len(set(genes)) == len(genes) > 0


@given(random_text | generate_corrupted_text())
def test_fuzzed_annotations_and_id_maps_parse_or_raise_gowh_error(writable_warehouse, text):
    with suppress(GowhError), writable_warehouse.con.cursor().execute("USE gowh") as con:
        input_file = unpack_file(
            writable_warehouse.write_file(text, "in"), writable_warehouse.directory / "out"
        )
        if input_file.role == "id_map":
            add_id_map(con, input_file, LoadOptions())
        elif input_file.role == "snapshot":
            reader.parse_annotations(con, input_file, [], 9606)
            valid_rows = con.sql("SELECT written_term_id FROM parsed_row WHERE problem IS NULL")
            assert all(term_id[3:] in text for (term_id,) in valid_rows.fetchall())


@given(random_text | generate_corrupted_text())
def test_fuzzed_user_table_parses_or_raises_gowh_error(writable_warehouse, text):
    with suppress(GowhError), writable_warehouse.con.cursor() as con:
        read_table(writable_warehouse.write_file(text, "in"), writable_warehouse.directory / "out")(
            con
        )
        assert len(con.sql("FROM staged_table").fetchall()) <= text.count("\n") + text.count("\r")


@given(st.lists(st.sampled_from(["9606", "19606", "96061", "7", "\t", "\n", "x"])).map("".join))
def test_taxon_filter_preserves_line_numbers(text):
    [filtered_text] = filter_lines_by_taxon([text + "\n"], [9606, 7])
    for input_line, output_line in zip(
        text.split("\n"), filtered_text.split("\n")[:-1], strict=True
    ):
        numbers = set(input_line.replace("x", " ").split())
        assert output_line == (input_line if numbers & {"9606", "7"} else "")
