"""A format needs only a registry entry and a reader or an SQL step."""

import subprocess
import sys

import pytest

from gowh.warehouse.resources import SQL_DIRECTORY
from gowh.warehouse.sources.formats import INPUT_FORMATS, InputFormat, has_input_extension
from gowh.warehouse.sources.papers.record import RawRecord
from tests.support.input_builders import B, build_gaf, build_obo, build_row

ANNOTATION_STEP = """
CREATE OR REPLACE TEMP TABLE example_row AS
SELECT
    line,
    len(input_cell.cell) AS width,
    'Example' AS id_space,
    build_gaf_cells(
        'Example:' || input_cell.cell[1], symbol := input_cell.cell[1], qualifier := NULL,
        term := input_cell.cell[2], reference := NULL, evidence := 'IEA', with_from := NULL,
        name := NULL, taxon := $taxon_id::VARCHAR
    ) AS cell,
    NULL::VARCHAR AS format_problem
FROM input_cell
WHERE line >= $first_line;

CREATE OR REPLACE TEMP VIEW mapped_row AS FROM example_row;
"""
ID_MAP_STEP = """
CREATE OR REPLACE TEMP TABLE parsed_id_entry AS
SELECT line, $taxon_id::VARCHAR AS taxon, NULL::VARCHAR AS symbol, cell AS ids, true AS is_valid
FROM input_cell;
"""


def read_example_papers(path):
    for line_number, line in enumerate(path.read_text().splitlines()[1:], start=2):
        pmid, _, title = line.partition("=")
        yield RawRecord(line_number, {"pmid": pmid, "title": title})


@pytest.fixture
def register_format(monkeypatch, tmp_path):
    def register_example(sql=None, **fields):
        if sql:
            (tmp_path / "example.sql").write_text(sql)
            fields["step"] = str(tmp_path / "example")
        input_format = InputFormat(name="example", signature=r"\A#example$", **fields)
        monkeypatch.setitem(INPUT_FORMATS, input_format.name, input_format)

    return register_example


def test_registered_paper_format_is_loaded_and_watched(warehouse, register_format):
    assert not has_input_extension("papers.example")
    register_format(
        role="papers", reader=f"{__name__}:read_example_papers", extensions=("example",)
    )
    warehouse.load("#example\n7=On roots\n")
    assert warehouse.fetch_rows("SELECT pmid, title FROM publication") == [(7, "On roots")]
    assert warehouse.fetch_column("SELECT format FROM history.paper_file") == ["example"]
    assert has_input_extension("papers.example")


def test_registered_annotation_format_is_loaded(warehouse, register_format):
    register_format(ANNOTATION_STEP, role="snapshot")
    warehouse.load(build_obo(), f"#example\ng1\t{B}\n", taxon="human")
    assert warehouse.fetch_rows("SELECT gene_id, term_id FROM annotation") == [("Example:g1", B)]
    assert warehouse.fetch_column("SELECT format FROM snapshot") == ["example"]


def test_registered_id_map_format_is_loaded(warehouse, register_format):
    register_format(ID_MAP_STEP, role="id_map")
    warehouse.load(build_obo(), build_gaf(build_row("P1", B)), "#example\nUniProtKB:P1\tX77\n")
    assert warehouse.fetch_column("SELECT gene_id FROM find_gene('X77')") == ["UniProtKB:P1"]
    assert warehouse.fetch_column("SELECT format FROM history.id_map") == ["example"]


@pytest.mark.parametrize("input_format", INPUT_FORMATS.values(), ids=INPUT_FORMATS)
def test_format_has_either_reader_or_step(input_format):
    if input_format.step:
        assert not input_format.reader
        assert (SQL_DIRECTORY / "steps" / f"{input_format.step}.sql").is_file()
    else:
        assert callable(input_format.import_reader())


@pytest.mark.parametrize(
    ("file_name", "expected"),
    [
        ("go.obo", True),
        ("Human.GAF.gz", True),
        ("mgi.gpa.xz", True),
        ("gene_association.sgd.bz2", True),
        (".hidden.gaf", False),
        ("~$genes.csv", False),
        ("human.gaf.part", False),
        ("notes.txt", False),
        ("gaf", False),
    ],
)
def test_input_files_are_recognised_by_name(file_name, expected):
    assert has_input_extension(file_name) is expected


def test_importing_registry_imports_no_reader():
    code = (
        "import sys, gowh; initial = set(sys.modules); import gowh.warehouse.sources.formats; "
        "print(*set(sys.modules) - initial)"
    )
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "duckdb" not in modules
    assert {name for name in modules if ".sources." in name} <= {"gowh.warehouse.sources.formats"}
