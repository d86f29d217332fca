import gzip
import io
import subprocess
import sys
import zipfile
from datetime import date, datetime

import pytest
import xlsxwriter

from gowh import GowhError
from gowh.warehouse.sources import workbook
from gowh.warehouse.sources.gene_list import read_gene_columns
from gowh.warehouse.sources.text import read_text
from tests.support.input_builders import B, build_obo


def build_xlsx(**sheets):
    """Return an xlsx file. Each of `sheets` is a list of rows, or a dict of rows by index."""
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"default_date_format": "d-mmm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for index, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(index, 0, row)
    return output.getvalue()


def build_zip(members):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return output.getvalue()


def test_cells_are_converted_to_text(warehouse):
    row = [7157.0, 0.5, 1e-300, True, date(2024, 3, 1), datetime(2024, 3, 1, 9, 30), None, "5 µM"]
    assert read_text(warehouse.write_file(build_xlsx(Empty=[], Data=[row]))) == (
        "7157\t0.5\t1e-300\tTRUE\t2024-03-01\t2024-03-01 09:30:00\t\t5 µM\n"
    )


def test_ods_file_is_read(warehouse):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{cell.format(v)}</table:table-row>" for v in ("TP53", "ATM"))
    content = build_zip(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<table:table table:name="Hits">{rows}</table:table>',
        }
    )
    assert read_gene_columns(warehouse.write_file(content)) == {"gene": ["TP53", "ATM"]}


def test_gene_list_preserves_date_cells(warehouse):
    rows = [["Hits"], [], ["symbol", "lfc"], ["TP53", 1.5], [date(2024, 9, 2), 2]]
    path = warehouse.write_file(gzip.compress(build_xlsx(Hits=rows)))
    assert read_gene_columns(path) == {"symbol": ["TP53", "2024-09-02"]}


def test_workbook_is_read_from_standard_input():
    code = "from gowh.warehouse.sources.text import read_text; print(read_text('-'), end='')"
    content = build_xlsx(Hits=[["TP53", 1]])
    assert subprocess.check_output([sys.executable, "-c", code], input=content) == b"TP53\t1\n"


def test_load_reads_workbooks(warehouse):
    warehouse.load(build_obo(), build_xlsx(Terms=[["gene", "term"], ["g1", B]]), taxon="7070")
    warehouse.load(build_xlsx(Papers=[["pmid", "title"], [12345, 'A "quoted", long\ntitle']]))
    warehouse.load(build_xlsx(Notes=[["note"], ["a, b"], ["c, d"]]), table="notes")
    assert warehouse.fetch_rows("SELECT gene_id, term_id FROM annotation") == [("local:g1", B)]
    assert warehouse.fetch_rows("SELECT pmid, title FROM publication") == [
        (12345, 'A "quoted", long title')
    ]
    assert warehouse.fetch_column("FROM my.notes") == ["a, b", "c, d"]


UNREADABLE_WORKBOOKS = {
    "two sheets": (build_xlsx(Up=[["TP53"]], Down=[["ATM"]]), r"2 non-empty sheets \('Up', 'Down'"),
    "no cells": (build_xlsx(Sheet1=[]), "empty workbook"),
    "truncated": (build_xlsx(Hits=[["TP53"]])[:-200], "damaged workbook"),
    "zip archive": (build_zip({"genes.txt": "TP53\n"}), "an archive"),
    "damaged xls": (workbook.WORKBOOK_SIGNATURES[1] + bytes(1000), "damaged workbook"),
    "90 million cells": (
        build_xlsx(Hits={0: ["TP53"], 1_000_000: [None] * 89 + ["ATM"]}),
        "expands to over 1,000 MB of memory",
    ),
    "16 billion cells": (
        build_xlsx(Hits={0: ["TP53"], 1_000_000: [None] * 16_000 + ["ATM"]}),
        "expands to over 1,000 MB of memory",
    ),
}


@pytest.mark.parametrize(
    ("content", "message_pattern"), UNREADABLE_WORKBOOKS.values(), ids=UNREADABLE_WORKBOOKS
)
def test_unreadable_workbook_is_rejected(warehouse, content, message_pattern):
    with pytest.raises(GowhError, match=message_pattern):
        read_text(warehouse.write_file(content))


def test_workbook_over_text_limit_is_rejected(warehouse, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_TEXT_BYTES", 10**6)
    with pytest.raises(GowhError, match="or 1 MB of text"):
        read_text(warehouse.write_file(build_xlsx(Hits=[["a" * 30_000]] * 100)))


def test_conversion_and_text_limit_work_without_resource_module(warehouse, monkeypatch):
    """Windows has no `resource` module."""
    warehouse.write_file("import sys; sys.modules['resource'] = None", "sitecustomize.py")
    monkeypatch.setenv("PYTHONPATH", str(warehouse.directory))
    result = subprocess.run([sys.executable, "-c", "import resource"], capture_output=True)
    assert b"ModuleNotFoundError" in result.stderr

    path = warehouse.write_file(build_xlsx(Hits=[["TP53", 1]]))
    monkeypatch.setattr(workbook, "MAX_TEXT_BYTES", 7)
    assert read_text(path) == "TP53\t1\n"
    monkeypatch.setattr(workbook, "MAX_TEXT_BYTES", 6)
    with pytest.raises(GowhError, match="MB of text"):
        read_text(path)
