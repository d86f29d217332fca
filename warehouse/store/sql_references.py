"""Find the relations and macros that a SQL script references.

This uses sqlglot's tokenizer, because its parser rejects macros with default parameters.
"""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field

import sqlglot
from sqlglot import TokenType

OPENING_BRACKETS = {TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE}
CLOSING_BRACKETS = {TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE}
CLAUSE_KEYWORDS = {
    *(TokenType.WITH, TokenType.SELECT, TokenType.FROM, TokenType.VALUES, TokenType.WHERE),
    *(TokenType.GROUP_BY, TokenType.HAVING, TokenType.WINDOW, TokenType.QUALIFY),
    *(TokenType.ORDER_BY, TokenType.LIMIT),
}
# The tokens that precede a CTE name in a WITH clause, and a relation name in a FROM clause.
CTE_PREFIXES = {TokenType.WITH, TokenType.RECURSIVE, TokenType.COMMA}
RELATION_PREFIXES = {TokenType.FROM, TokenType.JOIN, TokenType.COMMA, TokenType.L_PAREN}
FUNCTIONS_WITH_FROM_SYNTAX = {"extract", "overlay", "substring", "trim"}


@dataclass
class _Scope:
    """The state of one statement or pair of brackets."""

    function_name: str = ""
    clause: TokenType | None = None
    cte_names: list[str] = field(default_factory=list)

    def is_cte_visible(self, name: str) -> bool:
        # In its own body, the name of a CTE still denotes the stored relation.
        return name in (self.cte_names[:-1] if self.clause == TokenType.WITH else self.cte_names)


def find_references(
    script: str, relation_names: Container[str], macro_names: Container[str]
) -> set[str]:
    """Return the names that `script` selects from, calls, or passes to a macro as a string.

    Columns, aliases and CTEs that have the name of a relation are not references.
    """
    references: set[str] = set()
    scopes = [_Scope()]
    previous_type, previous_text = TokenType.SEMICOLON, ""
    for token_type, text in _tokenize_script(script):
        scope = scopes[-1]
        is_relation_position = scope.clause == TokenType.FROM and previous_type in RELATION_PREFIXES
        is_table_argument = token_type == TokenType.STRING and (
            scope.function_name == "query_table" or scope.function_name in macro_names
        )
        if token_type in OPENING_BRACKETS:
            is_call = token_type == TokenType.L_PAREN and scope.clause != TokenType.WITH
            if is_call and previous_text in macro_names:
                references.add(previous_text)
            clause = TokenType.FROM if is_relation_position else None
            scopes.append(_Scope(previous_text if is_call else "", clause))
        elif token_type in CLOSING_BRACKETS:
            scopes.pop()
        elif token_type == TokenType.SEMICOLON:
            scopes = [_Scope()]
        elif token_type in CLAUSE_KEYWORDS:
            # FROM is also part of IS DISTINCT FROM and of extract(year FROM day).
            if (
                previous_type != TokenType.DISTINCT
                and scope.function_name not in FUNCTIONS_WITH_FROM_SYNTAX
            ):
                scope.clause = token_type
        elif scope.clause == TokenType.WITH and previous_type in CTE_PREFIXES:
            scope.cte_names.append(text)
        elif (
            (is_relation_position or is_table_argument)
            and text in relation_names
            and not any(enclosing_scope.is_cte_visible(text) for enclosing_scope in scopes)
        ):
            references.add(text)
        previous_type, previous_text = token_type, text
    return references


def _tokenize_script(script: str) -> Iterator[tuple[TokenType, str]]:
    """Yield the type and lower-case text of each token. A qualified name is one token."""
    tokens = sqlglot.tokenize(script, read="duckdb")[::-1]
    while tokens:
        token = tokens.pop()
        token_type, text = token.token_type, token.text
        while len(tokens) > 1 and tokens[-1].token_type == TokenType.DOT:
            token_type, text = TokenType.VAR, text + tokens.pop().text + tokens.pop().text
        yield token_type, text.lower().removeprefix("main.")
