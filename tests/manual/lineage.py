"""Trace each column of a view, macro or derived table to the stored columns it is computed from."""

import re
from functools import cache

import sqlglot
from sqlglot import exp
from sqlglot.lineage import lineage
from sqlglot.optimizer.qualify import qualify

DEFINITION_PATTERN = re.compile(
    r"^CREATE (?:VIEW|TABLE|MACRO) ([\w.]+)\s*(\((?:[^()]|\([^()]*\))*\))? AS( TABLE)?\s(.*?);\n\n",
    re.MULTILINE | re.DOTALL,
)

# These return the columns of their table argument, so they are inlined at each call site.
GENERIC_MACROS = (
    "internal.add_locus_keys",
    "internal.assign_loci",
    "internal.follow_genes",
    "internal.check_rules",
    "internal.check_new_annotations",
)


class Lineage:
    def __init__(self, scripts, stored_columns):
        self.stored_columns = stored_columns
        self.definitions = {
            name: (" ".join(parameters.split()), body, is_table or not parameters)
            for script in scripts
            for name, parameters, is_table, body in DEFINITION_PATTERN.findall(script)
        }
        self.find_sources = cache(self._find_sources)

    def list_columns(self, relation):
        if relation in self.definitions:
            return list(self.find_sources(relation))
        return self.stored_columns.get(relation, [])

    def find_origins(self, relation, column):
        if relation not in self.definitions:
            return {f"{relation}.{column}"}
        sources = self.find_sources(relation)[column]
        return {origin for source in sources for origin in self.find_origins(*source)}

    def _find_sources(self, relation):
        """Map each column of `relation` to the (relation, column) pairs that it reads directly."""
        parameters, body, _ = self.definitions[relation]
        query = sqlglot.parse_one(body, read="duckdb")
        self._inline_generic_macros(query)
        _flatten_relation_names(query)
        for column in list(query.find_all(exp.Column)):
            if not column.table and re.search(rf"[(,] ?{column.name}\b", parameters):
                column.replace(exp.null())
        for coalesce in list(query.find_all(exp.Coalesce)):
            coalesce.meta["is_explicit"] = True
        schema = {
            table.name: dict.fromkeys(columns, "text")
            for table in query.find_all(exp.Table)
            if table.name not in {relation, *(cte.alias for cte in query.find_all(exp.CTE))}
            and (columns := self.list_columns(table.name.replace("__", ".")))
        }
        query = qualify(query, schema=schema, dialect="duckdb", validate_qualify_columns=False)
        _use_left_join_keys(query)
        _align_unions_by_name(query)
        return {
            column: {
                (leaf.source.name.replace("__", "."), exp.to_column(leaf.name).name)
                for leaf in node.walk()
                if isinstance(leaf.source, exp.Table) and leaf.source.name in schema
            }
            for column, node in lineage(None, query, schema=schema, dialect="duckdb").items()
        }

    def _inline_generic_macros(self, query):
        for table in list(query.find_all(exp.Table)):
            call = table.this
            if isinstance(call, exp.Anonymous) and f"{table.db}.{call.name}" in GENERIC_MACROS:
                body = self.definitions[f"{table.db}.{call.name}"][1]
                body = re.sub(r"query_table\(\w+\)", call.expressions[0].name, body)
                table.replace(sqlglot.parse_one(body, read="duckdb").subquery(call.name))


def _flatten_relation_names(query):
    """Rewrite macro calls and qualified names as plain tables, which sqlglot's schema requires."""
    for table in list(query.find_all(exp.Table)):
        if isinstance(table.this, exp.Anonymous):
            table.set("this", exp.to_identifier(table.this.name))
        if table.db:
            table.set("alias", table.args.get("alias") or exp.TableAlias(this=table.this))
            table.set("this", exp.to_identifier(f"{table.db}__{table.name}"))
            table.set("db", None)


def _use_left_join_keys(query):
    """Replace the COALESCE that sqlglot generates for a USING key with its left operand."""
    for key in list(query.find_all(exp.Coalesce)):
        if not key.meta.get("is_explicit"):
            key.replace(key.this)


def _align_unions_by_name(query):
    """Reorder the branches of each UNION BY NAME, because sqlglot traces unions by position."""

    def list_branches(node):
        return (
            [*list_branches(node.left), *list_branches(node.right)]
            if isinstance(node, exp.Union)
            else [node]
        )

    for union in query.find_all(exp.Union):
        if union.args.pop("by_name", None):
            selects = [
                {expression.alias_or_name: expression for expression in branch.selects}
                for branch in list_branches(union)
            ]
            names = dict.fromkeys(name for select in selects for name in select)
            for branch, select in zip(list_branches(union), selects, strict=True):
                branch.set(
                    "expressions", [select.get(name, exp.null().as_(name)) for name in names]
                )
