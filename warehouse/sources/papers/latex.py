"""Converts a BibTeX value from LaTeX to plain text."""

import re
from functools import cache

lazy from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

MARKUP_PATTERN = re.compile(r"[\\{}$~]|--|``|''")
# Exporters leave these unescaped. In LaTeX, `%` would hide the rest of its line.
LITERAL_PATTERN = re.compile(r"(\\.)|([%&#])")
# A tilde that follows no word means "approximately", and is not a non-breaking space.
LITERAL_TILDE_PATTERN = re.compile(r"(?<![^\s(])~")
DOLLAR_PATTERN = re.compile(r"(?<!\\)\$")
# The upright Greek letters of the packages textgreek and upgreek.
GREEK_PREFIX_PATTERN = re.compile(
    r"\\(?:text|up)(?=(?i:alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu"
    r"|xi|pi|rho|sigma|tau|upsilon|phi|chi|psi|omega)\b)"
)
# The macros of reference managers that pylatexenc would drop or fail on.
MACRO_TEXTS = {
    "href": "",
    "url": "%s",
    "mbox": "%s",
    "textsf": "%s",
    "texttt": "%s",
    "textless": "<",
    "textgreater": ">",
    "textbar": "|",
    "textunderscore": "_",
    "textquotesingle": "'",
    "textquotedbl": '"',
}


def decode_latex(text: str) -> str:
    """Return `text` without markup, or raise ValueError."""
    if not MARKUP_PATTERN.search(text):
        return text
    text = LITERAL_PATTERN.sub(lambda match: match[1] or f"\\{match[2]}", text)
    text = LITERAL_TILDE_PATTERN.sub(r"{\\textasciitilde}", text)
    text = GREEK_PREFIX_PATTERN.sub(r"\\", text)
    if len(DOLLAR_PATTERN.findall(text)) % 2 or not re.search(r"[\\^_]", text):  # Currency.
        text = DOLLAR_PATTERN.sub(r"\\$", text)
    try:
        return str(_create_decoder().latex_to_text(text))
    except Exception as error:  # pylatexenc has no exception class for the input that it fails on.
        raise ValueError(f"its LaTeX cannot be decoded ({type(error).__name__})") from None


@cache
def _create_decoder() -> LatexNodes2Text:
    context = get_default_latex_context_db()
    macros = [MacroTextSpec(name, text) for name, text in MACRO_TEXTS.items()]
    context.add_context_category("bibtex", macros=macros, prepend=True)
    return LatexNodes2Text(context)
