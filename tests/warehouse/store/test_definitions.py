import subprocess
import sys

import duckdb
import pytest

from gowh.warehouse.store import definitions
from gowh.warehouse.store.database import open_write_transaction
from gowh.warehouse.store.sql_references import find_references

RELATION_NAMES = {"gene", "term", "release", "history.gene"}
MACRO_NAMES = {"gene_at", "internal.count_genes"}
OPEN_PROGRAM = """
import sys
from pathlib import Path
import gowh
from gowh.warehouse.store.database import open_write_transaction
if not (path := Path(sys.argv[1])).exists():
    with open_write_transaction(path, create=True):
        pass
gowh.connect(path).close()
print("sqlglot" in sys.modules)
"""


def is_sqlglot_imported_by_open(path):
    """Open the warehouse at `path` in a new process, and create it first if it is absent."""
    output = subprocess.check_output([sys.executable, "-c", OPEN_PROGRAM, path], text=True)
    return {"True": True, "False": False}[output.strip()]


def assert_warehouse_is_created(path):
    with open_write_transaction(path, create=True) as con:
        assert con.execute("FROM worklist").fetchall() == []


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("SELECT 1 FROM gene, term", {"gene", "term"}),
        ("select 1 from Gene g join\nterm t using (id), release", {"gene", "term", "release"}),
        ("FROM (SELECT 1), (gene JOIN term ON true)", {"gene", "term"}),
        ('FROM history.gene, main."term"', {"history.gene", "term"}),
        ("FROM internal.count_genes() WHERE gene_at(1)", {"internal.count_genes", "gene_at"}),
        ("FROM gene_at('history.gene'), query_table('term')", {"gene_at", "history.gene", "term"}),
        ("CREATE MACRO m(k := 5) AS TABLE FROM gene", {"gene"}),
        ("SELECT gene, term.id, gene_at FROM t AS term GROUP BY 1, gene ORDER BY 1, term", set()),
        ("FROM t JOIN u USING (gene, term) WHERE x IN ('release')", set()),
        ("SELECT a IS DISTINCT FROM gene, extract(year FROM release), term", set()),
        ("SELECT 'FROM gene' -- FROM term", set()),
        ("WITH gene AS (FROM t), term AS (FROM gene) FROM term, gene_at('gene')", {"gene_at"}),
        ("WITH RECURSIVE gene_at (id) AS (SELECT 1), term AS (SELECT 1) FROM term", set()),
        ("WITH gene AS (FROM gene) FROM gene", {"gene"}),
        ("FROM (WITH gene AS (SELECT 1) FROM gene), gene", {"gene"}),
        ("WITH gene AS (SELECT 1) FROM gene; FROM gene", {"gene"}),
    ],
)
def test_find_references_returns_only_relations_and_macros(script, expected):
    assert find_references(script, RELATION_NAMES, MACRO_NAMES) == expected


def test_build_order_handles_comma_joins_and_lower_case():
    scripts = [
        "create view d as select * from c;\ncomment on view d is 'd';",
        "CREATE VIEW c AS SELECT * FROM a, b;\nCOMMENT ON VIEW c IS 'c';",
        "create view b as select x + 1 as d from a;\ncomment on view b is 'b';",
        "CREATE VIEW a AS SELECT 1 AS x;\nCOMMENT ON VIEW a IS 'a';",
    ]
    build_order = definitions.compute_build_order(scripts)
    with duckdb.connect() as con:
        objects = definitions.create_objects(con, (scripts[index] for index in build_order))
        assert con.execute("FROM d").fetchall() == [(1, 2)]
    assert objects == ["VIEW a", "VIEW b", "VIEW c", "VIEW d"]


def test_sqlglot_is_imported_only_to_compute_uncached_build_order(tmp_path, monkeypatch):
    monkeypatch.setenv("GOWH_CACHE", str(tmp_path / "cache"))
    assert is_sqlglot_imported_by_open(tmp_path / "first.duckdb")
    assert not is_sqlglot_imported_by_open(tmp_path / "second.duckdb")
    monkeypatch.setenv("GOWH_CACHE", str(tmp_path / "empty-cache"))
    assert not is_sqlglot_imported_by_open(tmp_path / "first.duckdb")


@pytest.mark.parametrize("content", ["[0, 1", "[0]", "null"])
def test_invalid_cached_build_order_is_replaced(tmp_path, monkeypatch, content):
    monkeypatch.setenv("GOWH_CACHE", str(tmp_path))
    cache_path = tmp_path / "build-order" / f"{definitions.compute_checksum()}.json"
    cache_path.parent.mkdir()
    cache_path.write_text(content)
    assert_warehouse_is_created(tmp_path / "new.duckdb")
    assert cache_path.read_text() != content


@pytest.mark.parametrize("cache_directory", ["{}/file/cache", "~no-such-user/cache"])
def test_warehouse_is_created_without_writable_cache(tmp_path, monkeypatch, cache_directory):
    (tmp_path / "file").touch()
    monkeypatch.setenv("GOWH_CACHE", cache_directory.format(tmp_path))
    assert_warehouse_is_created(tmp_path / "new.duckdb")
