import tomllib

from gowh.warehouse.store.definitions import GLOSSARY_PATH
from tests.support.input_builders import build_obo


def test_every_object_and_column_has_a_comment(warehouse):
    warehouse.load(build_obo())
    name_expressions = {
        "duckdb_tables()": "table_name",
        "duckdb_views()": "view_name",
        "duckdb_functions()": "function_name",
        "duckdb_columns()": "table_name || '.' || column_name",
    }
    for catalog_function, name in name_expressions.items():
        query = f"SELECT {name}, comment FROM {catalog_function} WHERE database_name = 'gowh'"
        rows = warehouse.fetch_rows(query)
        assert rows
        assert [name for name, comment in rows if not comment] == []


def test_glossary_has_no_unused_entry(warehouse):
    warehouse.load(build_obo())
    used_comments = warehouse.fetch_column("SELECT comment FROM duckdb_columns()")
    assert set(tomllib.loads(GLOSSARY_PATH.read_text()).values()) <= set(used_comments)
