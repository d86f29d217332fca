"""Marks the names of genes and the matched words in a paper's text."""

import re
from collections.abc import Collection

from markupsafe import Markup, escape


def mark_text(text: str, genes: Collection[str], words: Collection[str] = ()) -> Markup:
    """Return `text` as escaped HTML, with a <mark> around each of `genes` and `words`.

    A gene without a digit must match in case, as WAS would otherwise mark every "was".
    """
    gene_patterns = [
        f"(?i:{re.escape(gene)})" if re.search(r"\d", gene) else re.escape(gene)
        for gene in sorted(filter(None, genes), key=len, reverse=True)
    ]
    word_patterns = [f"(?i:{re.escape(word)})" for word in words if word]
    groups = "|".join(
        f"(?P<{name}>{'|'.join(patterns) or '(?!)'})"
        for name, patterns in (("gene", gene_patterns), ("word", word_patterns))
    )
    parts, offset = list[Markup](), 0
    # Matching the unescaped text keeps a word such as "amp" from splitting an HTML entity.
    for match in re.finditer(rf"(?<!\w)(?:{groups})(?!\w)", text):
        mark = Markup('<mark class="{}">{}</mark>').format(match.lastgroup, match[0])
        parts += escape(text[offset : match.start()]), mark
        offset = match.end()
    return Markup().join([*parts, text[offset:]])
