"""Many decisions in one write, from a file, dicts or a DataFrame."""

import csv
import io
import subprocess
import sys

import pytest
import xlsxwriter

import gowh
from tests.support.synthetic_corpus import CLOCK, FLOWER, KINASE

STORED_QUERY = """
    SELECT decision, symbol, written_term_id, evidence, reason, note, write_id
    FROM review ORDER BY review_id
"""
TABLE = [
    ["paper_id", "gene_id", "term_id", "score", "evidence", "Decision", "new_term_id", "note"],
    ["PMID:900", "UniProtKB:G1", CLOCK, "0.5", "IMP", "Accept", KINASE, 'a, "b"\nc'],
    ["PMID:900", "UniProtKB:G1", FLOWER, "0.4", "IMP", "", "", ""],
    ["PMID:900", "UniProtKB:G2", FLOWER, "0.3", "IMP", "reject", "", "NA"],
]


def run_review_command(warehouse, *arguments):
    command = [sys.executable, "-m", "gowh", "--db", warehouse.db, "review", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def format_table(rows, delimiter=","):
    csv.writer(output := io.StringIO(), delimiter=delimiter).writerows(rows)
    return output.getvalue()


@pytest.mark.parametrize("delimiter", [",", ";", "\t", None])
def test_file_is_one_write_and_loads_once(review_warehouse, delimiter):
    path = review_warehouse.directory / "decisions"
    if delimiter:
        path.write_text("My decisions\n" + format_table(TABLE, delimiter))
    else:
        with xlsxwriter.Workbook(path) as workbook:
            sheet = workbook.add_worksheet()
            for index, row in enumerate(TABLE):
                sheet.write_row(index, 0, row)
    assert gowh.review(decisions=path, db=review_warehouse.db).is_new.all()
    assert not gowh.review(decisions=path, db=review_warehouse.db).is_new.any()
    rows = review_warehouse.fetch_rows(STORED_QUERY)
    assert rows[0][5].split() == ["a,", '"b"', "c"]
    assert rows == [
        ("accept", "CCA1", KINASE, "IMP", None, rows[0][5], 1),
        ("dismiss", "CCA1", CLOCK, None, "wrong-term", None, 1),
        ("reject", "TOC1", FLOWER, None, None, "NA", 1),
    ]


def test_worklist_csv_round_trip(review_warehouse):
    output = run_review_command(review_warehouse, "--format", "csv").stdout
    header, first_row, second_row, *_ = csv.reader(io.StringIO(output))
    path = review_warehouse.directory / "rows.csv"
    path.write_text(format_table([[*header, "decision"], [*first_row, "dismiss"], second_row]))
    assert run_review_command(review_warehouse, "--file", path, "--by", "ann").returncode == 0
    query = "SELECT decision, symbol, term_id, reviewer FROM review_status"
    assert review_warehouse.fetch_rows(query) == [("dismiss", "CCA1", CLOCK, "ann")]


def test_error_names_every_invalid_line_and_nothing_is_saved(review_warehouse):
    path = review_warehouse.directory / "rows.csv"
    rows = [
        ["decision", "symbol", "term_id", "pmid", "evidence"],
        ["reject", "CCA1", FLOWER],
        ["maybe", "CCA1", CLOCK],
        ["reject", "A\x1bB", CLOCK],
        ["accept", "CCA1", KINASE, 900, "IEP"],
        ["accept", "TOC1", CLOCK, 900, "IMP"],
        ["reject", "TOC1", CLOCK, 1],
        ["undo"],
    ]
    path.write_text(format_table(rows))
    result = run_review_command(review_warehouse, "--file", path)
    summary, *lines = result.stderr.splitlines()
    assert (result.returncode, summary) == (
        1,
        "Error: Nothing was saved. Invalid decisions: 6 of 7.",
    )
    assert [line.partition(":")[0] for line in lines] == [
        f"line {number}" for number in range(3, 9)
    ]
    assert "'A\\x1bB'" in lines[1]
    assert "conflicts with the reject at line 7" in lines[3]
    assert review_warehouse.fetch_rows("FROM review") == []


@pytest.mark.parametrize(
    ("text", "message_pattern"),
    [
        ("", "no column `decision`"),
        ("gene_id,term_id\nCCA1,GO:1\n", "no column `decision`"),
        ("decision,evidence,Evidence\naccept,IDA,IMP\n", "2 columns named evidence"),
        ("decision,note\nreject,a, b\n", "line 2 has more cells"),
        ('decision,note\nreject,"a\n', "unbalanced"),
    ],
)
def test_malformed_file_is_rejected(review_warehouse, text, message_pattern):
    (path := review_warehouse.directory / "rows.csv").write_text(text)
    with pytest.raises(gowh.InvalidDataError, match=message_pattern):
        gowh.review(decisions=path, db=review_warehouse.db)


def test_frame_with_missing_values_skips_those_rows(review_warehouse):
    frame = gowh.review(db=review_warehouse.db)
    frame.loc[0, ["decision", "evidence"]] = "accept", "IDA"
    rows = gowh.review(decisions=frame, db=review_warehouse.db)
    assert rows[["symbol", "term_id", "evidence"]].values.tolist() == [["CCA1", CLOCK, "IDA"]]
    assert gowh.review(decisions=frame[1:], db=review_warehouse.db).empty


def test_repeats_within_input_are_merged_with_their_notes(review_warehouse):
    reject = {"decision": "reject", "gene": "CCA1", "term": CLOCK}
    decisions = [reject | {"note": "a"}, reject, reject | {"note": "b", "gene": "UniProtKB:G1"}]
    for _ in range(2):
        gowh.review(decisions=decisions, db=review_warehouse.db)
    assert review_warehouse.fetch_column("SELECT note FROM review") == ["a; b"]


def test_dismissal_of_paper_leaves_out_rows_that_the_input_decides(review_warehouse):
    accept = {"decision": "accept", "gene": "CCA1", "term": CLOCK, "paper": 900, "evidence": "IMP"}
    gowh.review(decisions=[{"decision": "dismiss", "paper": 900.0}, accept], db=review_warehouse.db)
    assert review_warehouse.fetch_rows("FROM worklist") == []
    assert review_warehouse.fetch_column("SELECT term_id FROM accepted_annotation") == [CLOCK]
