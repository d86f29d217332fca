"""Build the data dictionary from the comments in a new warehouse and the lineage of its SQL."""

import tempfile
from collections import defaultdict
from pathlib import Path

from gowh.warehouse.store import definitions
from gowh.warehouse.store.database import open_write_transaction
from tests.manual.lineage import Lineage

INTRODUCTION = """# Data dictionary

Every public table, view and macro, from the comments in the warehouse. *Made from* names the stored columns that a value is
computed from, as sqlglot traces them; it is empty for a count of rows or a constant. [SQL](sql.md) is the guide.
"""
PUBLIC_OBJECTS_QUERY = """
    SELECT if(schema_name = 'main', '', schema_name || '.') || name, comment
    FROM (
        SELECT database_name, schema_name, table_name AS name, comment FROM duckdb_tables()
        UNION SELECT database_name, schema_name, view_name, comment FROM duckdb_views()
        UNION SELECT database_name, schema_name, function_name, comment FROM duckdb_functions()
    )
    WHERE database_name = 'gowh' AND schema_name != 'internal'
"""
COLUMNS_QUERY = """
    SELECT if(schema_name = 'main', '', schema_name || '.') || table_name, column_name, data_type, comment
    FROM duckdb_columns() WHERE database_name = 'gowh' ORDER BY column_index
"""
# The columns that macros read from a table argument.
TABLE_ARGUMENT_COLUMNS = {
    "query_table": ["run_id", "taxon_id", "aspect", "gene_id", "symbol", "term_id", "object_class"]
}
MAX_ORIGINS = 4


def build_dictionary():
    comments, columns = _read_catalog()
    scripts_by_directory = {
        name: definitions.read_scripts(name) for name in definitions.DEFINITION_DIRECTORIES
    }
    stored_columns = {name: list(details) for name, details in columns.items()}
    lineage = Lineage(
        [script for scripts in scripts_by_directory.values() for script in scripts],
        stored_columns | TABLE_ARGUMENT_COLUMNS,
    )
    sections = {
        directory.capitalize(): sorted(comments.keys() & Lineage(scripts, {}).definitions)
        for directory, scripts in scripts_by_directory.items()
    } | {"Stored tables": sorted(comments.keys() - lineage.definitions.keys())}
    parts = [INTRODUCTION]
    for title, names in sections.items():
        parts.append(f"## {title}\n")
        for name in names:
            parts.append(f"### {name}\n\n{comments[name]}\n")
            parts.append(
                _format_column_table(name, columns[name], lineage)
                if name in columns
                else _format_macro_call(name, lineage)
            )
    return "\n".join(parts)


def _read_catalog():
    columns = defaultdict(dict)
    with (
        tempfile.TemporaryDirectory() as directory,
        open_write_transaction(Path(directory, "new.duckdb"), create=True) as con,
    ):
        for relation, name, *details in con.execute(COLUMNS_QUERY).fetchall():
            columns[relation][name] = details
        return dict(con.execute(PUBLIC_OBJECTS_QUERY).fetchall()), dict(columns)


def _format_column_table(relation, columns, lineage):
    is_derived = relation in lineage.definitions
    rows = [["column", "type", "meaning", "made from"], ["---"] * 4]
    for name, (data_type, comment) in columns.items():
        origins = sorted(
            origin for origin in lineage.find_origins(relation, name) if "query_table" not in origin
        )
        origin_text = ", ".join(origins[:MAX_ORIGINS]) + ", …" * (len(origins) > MAX_ORIGINS)
        rows.append([f"`{name}`", data_type, comment.replace("|", "\\|"), origin_text])
    return "".join(f"| {' | '.join(row[: 3 + is_derived])} |\n" for row in rows)


def _format_macro_call(macro, lineage):
    parameters, _, is_table = lineage.definitions[macro]
    call = f"`{macro}{parameters.replace('( ', '(').replace(' )', ')')}`"
    if not is_table:
        return f"{call}\n"
    return f"{call} gives {', '.join(lineage.list_columns(macro))}.\n"
