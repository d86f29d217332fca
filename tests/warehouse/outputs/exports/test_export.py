import csv
import datetime
import gzip

import duckdb
import openpyxl
import pytest
from cafaeval.evaluation import cafa_eval
from goatools.anno.gaf_reader import GafReader

import gowh
from gowh.warehouse.store.database import open_write_transaction
from gowh.warehouse.store.steps import quote_literal
from tests.support.input_builders import build_gaf, build_term
from tests.support.special_character_warehouse import FORMULA, SCRIPT_TAG, SPECIAL_CHARACTER_TEXT
from tests.support.synthetic_corpus import FLOWER, ONTOLOGY, UNUSED_TERM, build_citing_row

QUERY = f"""SELECT {quote_literal(SPECIAL_CHARACTER_TEXT)} AS "=a",
    'two\nlines' AS b, -1 AS n, 0.5 AS x,
    NULL::INTEGER AS null_value, DATE '2020-01-02' AS day, ['-x'] AS list, 'SEPT2' AS n,
    true AS flag; -- The end"""


@pytest.fixture
def export(special_character_warehouse, tmp_path):
    def write_export(source, name, **options):
        gowh.export(source, tmp_path / name, db=special_character_warehouse.db, **options)
        return tmp_path / name

    return write_export


@pytest.mark.parametrize(
    ("name", "delimiter"), [("a.csv", ","), ("a.TSV", "\t"), ("a.csv.gz", ",")]
)
def test_delimited_export_escapes_formulas_and_preserves_text(export, name, delimiter):
    with (gzip.open if name.endswith("gz") else open)(
        export(QUERY, name), "rt", newline=""
    ) as lines:
        header, cells = csv.reader(lines, delimiter=delimiter)
    assert header[:3] == ["'=a", "b", "n"]
    assert cells == [
        f"'{SPECIAL_CHARACTER_TEXT}",
        "two\nlines",
        "-1",
        "0.5",
        "",
        "2020-01-02",
        "[-x]",
        "SEPT2",
        "true",
    ]


def test_export_accepts_pivot_query(export):
    pivot = "PIVOT (SELECT aspect FROM term WHERE aspect < 'M') ON aspect USING count(*)"
    assert export(pivot, "a.csv").read_text() == "BP,CC\n5,2\n"


def test_xlsx_and_parquet_preserve_text_and_types(export):
    day = datetime.datetime(2020, 1, 2)
    header, cells = openpyxl.load_workbook(export(QUERY, "a.xlsx")).active.rows
    assert [cell.value for cell in cells] == [
        SPECIAL_CHARACTER_TEXT,
        "two\nlines",
        -1,
        0.5,
        None,
        day,
        "[-x]",
        "SEPT2",
        True,
    ]
    assert header[0].data_type == cells[0].data_type == "s"
    [parquet_row] = duckdb.read_parquet(str(export(QUERY, "a.parquet"))).fetchall()
    assert (parquet_row[0], parquet_row[5], parquet_row[6]) == (
        SPECIAL_CHARACTER_TEXT,
        day.date(),
        ["-x"],
    )


@pytest.mark.parametrize(
    ("run", "table"),
    [
        (1, "gene_prediction"),
        (2, "paper_prediction"),
        (3, "tuned_exponent"),
        (4, "metric"),
        (5, "metric"),
    ],
)
def test_run_export_contains_rows_of_result_table(special_character_warehouse, export, run, table):
    lines = export(run, "run.csv").read_text().splitlines()
    assert (
        [len(lines) - 1]
        == special_character_warehouse.fetch_column(
            f"SELECT count(*) FROM {table} WHERE run_id = ?", run
        )
        != [0]
    )


def test_cafaeval_reads_cafa_export(special_character_warehouse, export, tmp_path):
    (tmp_path / "predictions").mkdir()
    path = export(1, "predictions/ours.txt", format="cafa", species="arabidopsis")
    assert f"ODD\t{UNUSED_TERM}\t0." in path.read_text()
    truth = special_character_warehouse.write_file(f"ODD\t{UNUSED_TERM}\n")
    _, best_metrics = cafa_eval(
        special_character_warehouse.write_file(ONTOLOGY), path.parent, truth, n_cpu=1
    )
    assert best_metrics["f"]["rc"].tolist() == [1]


def test_goatools_and_gowh_read_gaf_export_as_iea(special_character_warehouse, export, warehouse):
    path = export("gene_suggestion", "suggested.gaf")
    # GO's rule 5 forbids electronic annotations to protein binding.
    query = "SELECT gene_id, term_id FROM gene_suggestion WHERE term_id != 'GO:0005515'"
    pairs = set(special_character_warehouse.fetch_rows(query))
    rows = GafReader(str(path), prt=None).associations
    assert {(f"{row.DB}:{row.DB_ID}", row.GO_ID) for row in rows} == pairs
    assert {(row.Evidence_Code, row.Assigned_By) for row in rows} == {("IEA", "go-warehouse")}
    assert (f"'{FORMULA}", {SCRIPT_TAG}) in [(row.DB_Symbol, row.DB_Name) for row in rows]

    warehouse.db.write_bytes(special_character_warehouse.db.read_bytes())
    original_rows = warehouse.fetch_rows("FROM gene_term ORDER BY ALL")
    summary = gowh.load(path, db=warehouse.db)
    assert (summary.row_count.sum(), summary.rejected.sum()) == (len(pairs), 0)
    assert warehouse.fetch_rows("FROM gene_term ORDER BY ALL") == original_rows


def test_gmt_has_one_line_per_term(special_character_warehouse, export):
    lines = export("gene_term", "sets.gmt", species="arabidopsis").read_text().splitlines()
    sets = {term_id: genes for term_id, _, *genes in (line.split("\t") for line in lines)}
    query = "SELECT term_id, count(*) FROM gene_term WHERE taxon_id = 3702 GROUP BY ALL"
    assert {term_id: len(genes) for term_id, genes in sets.items()} == dict(
        special_character_warehouse.fetch_rows(query)
    )
    query_with_tab = (
        f"SELECT {quote_literal(SPECIAL_CHARACTER_TEXT)} AS symbol, "
        f"1 AS taxon_id, '{UNUSED_TERM}' AS term_id"
    )
    assert export(query_with_tab, "one.gmt").read_text().split("\t")[2:] == [
        f"'{SPECIAL_CHARACTER_TEXT}\n".replace("\t", " ")
    ]


@pytest.mark.parametrize(
    ("source", "name", "message_pattern"),
    [
        ("gene", "a.txt", "Cannot infer the format"),
        ("gene", "a.xlsx.gz", "compressed already"),
        ("gene", "missing/a.csv", "no directory"),
        ("genez", "a.csv", "no table genez"),
        ("DELETE FROM gene", "a.csv", "Only the rows of one query"),
        ("FROM read_text('a.csv')", "a.csv", "warehouse only"),
        ("6", "a.csv", "Run 6 failed"),
        ("7", "a.csv", "No run 7 has rows"),
        (None, "a.csv", "SOURCE is required"),
        (["gene"], "a.csv", "not a list"),
        ("gene", "a" * 300 + ".csv", "name too long"),
        ("annotation", "a.gaf", "needs the column score"),
        ("gene_term", "a.gmt", "several species"),
        ("FROM gene_prediction UNION ALL FROM gene_prediction", "a.cafa", "--method"),
        ("SELECT 'a:b' AS gene_id, 'c' AS term_id, 2 AS score", "a.cafa", "0 < score <= 1"),
        ("FROM range(2_000_000)", "a.xlsx", "sheet is limited to 1,048,575 rows"),
        ("SELECT repeat('x', 40_000)", "a.xlsx", "characters in a cell"),
        ("SELECT if(n < 300_000, n, error('late')) FROM range(400_000) AS t (n)", "a.csv", "late"),
    ],
)
def test_failed_export_leaves_no_file(export, tmp_path, source, name, message_pattern):
    with pytest.raises(gowh.GowhError, match=message_pattern):
        export(source, name)
    assert list(tmp_path.iterdir()) == []


def test_export_overwrites_only_with_force_and_atomically(special_character_warehouse, export):
    path = export("SELECT 1 AS a", "a.csv")
    path.chmod(0o600)
    for source, options in ("SELECT 2 AS a", {}), ("SELECT error('no')", {"force": True}):
        with pytest.raises(gowh.GowhError):
            export(source, "a.csv", **options)
    assert path.read_text() == "a\n1\n"
    assert export("SELECT 2 AS a", "a.csv", force=True).read_text() == "a\n2\n"
    assert path.stat().st_mode & 0o777 == 0o600
    result = special_character_warehouse.run_cli(
        "export", "gene", special_character_warehouse.db, "--format", "csv", "--force"
    )
    assert "it is the warehouse" in result.stderr


def test_gaf_excludes_and_counts_unusable_rows(warehouse, caplog):
    barred_term = build_term("GO:0000200", f"is_a: {FLOWER}", "subset: gocheck_do_not_annotate")
    warehouse.load(f"{ONTOLOGY}\n{barred_term}\n", build_gaf(build_citing_row(1, FLOWER)))
    rows = f"""FROM (VALUES ('UniProtKB:P1', '{UNUSED_TERM}', 1), ('UniProtKB:P1', 'GO:0000200', 1),
        ('UniProtKB:P1', 'GO:9999999', 1), ('a:b', '{UNUSED_TERM}', 1))
        AS t (gene_id, term_id, score)"""
    assert warehouse.fetch_column("FROM barred_term") == ["GO:0000200"]
    assert (
        gowh.export(rows, path := warehouse.directory / "a.gaf", db=warehouse.db).row_count[0] == 1
    )
    assert "Excluded 3 of the rows" in caplog.text
    assert "!runs" not in path.read_text()
    assert "\n\n" not in path.read_text()


def test_gaf_header_names_run_and_method(special_character_warehouse, export):
    [method] = special_character_warehouse.fetch_column(
        "SELECT DISTINCT method FROM gene_suggestion"
    )
    path = export("FROM gene_suggestion WHERE NOT is_implied", "a.gaf")
    assert f"!runs: 1\n!methods: {method}\n" in path.read_text()
    assert "!runs: 1\n" in export(1, "run.gaf").read_text()


def test_symbol_without_function_call_is_not_escaped(export):
    rows = f"SELECT unnest(['-wg', '-cmd()']) AS symbol, 1 AS taxon_id, '{UNUSED_TERM}' AS term_id"
    assert export(rows, "a.gmt").read_text().endswith("\t'-cmd()\t-wg\n")


def test_export_warns_about_empty_result_and_mismatched_extension(export, caplog):
    export("SELECT 1", "a.txt", format="tsv")
    assert not caplog.text
    export("SELECT 1 WHERE false", "a.csv", format="tsv")
    assert "has no rows" in caplog.text
    assert "written as tsv, although its extension is .csv" in caplog.text


def test_parquet_stores_hugeint_as_double(export):
    path = export("SELECT sum(1) AS a, sum(1)::BIGINT AS b", "a.parquet")
    assert duckdb.read_parquet(str(path)).types == ["DOUBLE", "BIGINT"]


@pytest.mark.parametrize("kind", ["backtest", "score"])
def test_backtest_and_score_runs_export_metrics(special_character_warehouse, warehouse, kind):
    warehouse.db.write_bytes(special_character_warehouse.db.read_bytes())
    with open_write_transaction(warehouse.db) as con:
        con.execute("UPDATE run SET kind = ? WHERE run_id = 4", [kind])
    assert gowh.export(4, warehouse.directory / "a.csv", db=warehouse.db).row_count[0] > 0
