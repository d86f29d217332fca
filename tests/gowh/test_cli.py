import csv
import json
import subprocess
import sys

import pytest

from tests.support.input_builders import A, C, build_gaf, build_obo, build_row


@pytest.fixture(scope="module")
def loaded_warehouse(create_warehouse):
    warehouse = create_warehouse()
    rows = [build_row("P1", A), build_row("P2", C, symbol="=cmd()", name="\x1b[2J[bold]x")]
    warehouse.load_result = warehouse.run_cli(
        "load", warehouse.write_file(build_gaf(*rows)), warehouse.write_file(build_obo())
    )
    warehouse.predict_result = warehouse.run_cli("predict", "--aspect", "BP", "--format", "json")
    return warehouse


def test_results_go_to_stdout_and_progress_to_stderr(loaded_warehouse):
    assert "human-2020-01-15" in loaded_warehouse.load_result.stdout
    assert "Loading input0" in loaded_warehouse.load_result.stderr
    assert [
        summary["method"] for summary in json.loads(loaded_warehouse.predict_result.stdout)
    ] == ["learned"]
    assert "Saving the predictions" in loaded_warehouse.predict_result.stderr


def test_gene_lists_known_and_suggested_terms(loaded_warehouse):
    lines = loaded_warehouse.run_cli("gene", "p1").stdout.splitlines()
    assert lines[0] == "p1 (UniProtKB:P1, human)"
    assert [line.split()[:3] for line in lines[4:]] == [["known", "BP", A], ["suggested", "BP", C]]


def test_table_aligns_columns_and_rounds_floats(loaded_warehouse):
    query = "FROM (VALUES ('a', 1234, 2 / 3, NULL), ('b', 5, 1e-7, 1)) AS t(text, n, ratio, nil)"
    assert loaded_warehouse.run_cli("sql", query).stdout.splitlines() == [
        "text     n   ratio  nil",
        "----  ----  ------  ---",
        "a     1234  0.6667",
        "b        5   1e-07    1",
    ]


def test_json_keeps_nested_types_and_duplicate_columns(loaded_warehouse):
    query = "SELECT 1 AS a, 1.5 AS a, DATE '2020-01-02' AS d, ['nan'::DOUBLE] AS l, {'k': 1} AS s"
    assert json.loads(loaded_warehouse.run_cli("sql", query, "--format", "json").stdout) == [
        {"a": 1, "a_1": 1.5, "d": "2020-01-02", "l": [None], "s": {"k": 1}}
    ]


def test_csv_includes_rows_of_every_batch(loaded_warehouse):
    lines = loaded_warehouse.run_cli(
        "sql", "FROM range(25000)", "--format", "csv"
    ).stdout.splitlines()
    assert lines == ["range", *map(str, range(25000))]


def test_control_characters_and_formulas_are_escaped(loaded_warehouse):
    query = "SELECT symbol, gene_name, -1 AS n FROM gene WHERE gene_id LIKE '%P2'"
    assert r"\x1b[2J[bold]x" in loaded_warehouse.run_cli("sql", query).stdout
    [_, cells] = csv.reader(
        loaded_warehouse.run_cli("sql", query, "--format", "csv").stdout.splitlines()
    )
    assert (cells[0], cells[2]) == ("'=cmd()", "-1")


def test_explain_with_leading_comment_prints_multiline_plan(loaded_warehouse):
    assert (
        len(loaded_warehouse.run_cli("sql", "-- comment\nEXPLAIN FROM gene").stdout.splitlines())
        > 3
    )


def test_output_is_utf8_in_any_locale(loaded_warehouse):
    assert (
        "é" in loaded_warehouse.run_cli("sql", "SELECT chr(233)", PYTHONIOENCODING="ascii").stdout
    )


def test_db_option_overrides_environment_variable(loaded_warehouse, warehouse):
    assert "go-2020-01-01" in warehouse.run_cli("status", GOWH_DB=str(loaded_warehouse.db)).stdout
    assert (
        "go-2020-01-01"
        in warehouse.run_cli("--db", loaded_warehouse.db, "status", GOWH_DB="other").stdout
    )


def test_use_pin_and_remove_update_snapshots(warehouse):
    warehouse.load(
        build_obo(),
        build_obo(date="2010-01-01"),
        build_gaf(build_row("P1", A)),
        build_gaf(build_row("S1", A, db="HGNC")),
    )
    for command in (
        "use human HGNC",
        "pin human-2020-01-15-2 2010-01-01",
        "remove human-2020-01-15",
    ):
        assert warehouse.run_cli(*command.split()).returncode == 0
    assert warehouse.fetch_rows("SELECT id_space, release FROM snapshot") == [
        ("HGNC", "go-2010-01-01")
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        ["load", "absent.gaf"],
        ["sql", "DROP TABLE run"],
        ["sql", "SELECT error('at runtime') FROM gene"],
        ["gene", "unknown-gene"],
        ["predict", "--method", "unknown-method"],
        ["predict", "--top", "many"],
        ["remove", "unknown-name"],
        ["status", "--db", "x"],
        ["--db", ".", "status"],
        ["--db", "absent.duckdb", "status"],
        ["demo"],
    ],
    ids=" ".join,
)
def test_invalid_command_prints_error_without_traceback(loaded_warehouse, arguments):
    result = loaded_warehouse.run_cli(*arguments)
    assert result.returncode != 0
    assert result.stdout == ""
    assert result.stderr.splitlines()[-1].startswith("Error: ")
    assert "Traceback" not in result.stderr


def test_closed_pipe_prints_no_error(loaded_warehouse):
    with loaded_warehouse.start_cli("sql", "FROM range(1000000)", "--format", "csv") as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == ""


def test_sql_command_does_not_import_slow_libraries(loaded_warehouse):
    command = [sys.executable, "-X", "importtime", "-m", "gowh"]
    command += ["--db", loaded_warehouse.db, "sql", "SELECT 1"]
    trace = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    module_names = {line.split("|")[-1].strip() for line in trace.splitlines()}
    assert "duckdb" in module_names
    assert not module_names & {"numba", "numpy", "pandas", "prefect", "rich", "scipy", "sqlglot"}
