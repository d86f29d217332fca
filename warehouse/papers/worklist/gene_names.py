"""The dictionary of the genes' symbols, synonyms and full names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import reduce
from itertools import accumulate
from typing import NamedTuple

GREEK_LETTERS = {
    code: unicodedata.name(chr(code)).split()[-1].lower() for code in range(0x3B1, 0x3CA)
} | {ord("ß"): "beta"}
TOKEN_PATTERN = re.compile(r"[^\W_]+")
# Databases add these to a name, and authors omit them.
NAME_AFFIX_PATTERN = re.compile(
    r"^(?:(?:protein|probable|putative|transcription factor) )+"
    r"|(?:,? (?:homolog|protein|mitochondrial|chloroplastic|cytoplasmic|peroxisomal))+$",
    re.IGNORECASE,
)
# In "Tyrosine-protein kinase JAK2" or "Cellular tumor antigen p53", the last word is a synonym.
FINAL_SYMBOL_PATTERN = re.compile(r" ([A-Za-z][\w-]*[A-Z\d][\w-]*)$")
# A name of more genes, such as "Uncharacterized protein", identifies none.
MAX_GENES_PER_NAME = 5
MIN_FINAL_SYMBOL_LENGTH = 3


class NameKind(IntEnum):
    """In order of precedence."""

    SYMBOL = 0
    SYNONYM = 1
    FULL_NAME = 2
    DERIVED_NAME = 3


class GeneName(NamedTuple):
    gene: int
    kind: NameKind
    text: str


def split_tokens(text: str) -> list[str]:
    return TOKEN_PATTERN.findall(text.lower().translate(GREEK_LETTERS))


def extend_key(key: str, token: str) -> str:
    """Append `token`. Two numbers stay apart, so that the allele arf1-1 is not the gene ARF11."""
    return f"{key}.{token}" if key[-1:].isdigit() and token[0].isdigit() else key + token


def build_key(text: str) -> str:
    """Return the same key for the spellings of one name.

    Examples
    --------
    >>> build_key("NF-κB"), build_key("NF-kappa-B"), build_key("SULTR3;1")
    ('nfkappab', 'nfkappab', 'sultr3.1')
    """
    return reduce(extend_key, split_tokens(text), "")


class GeneDictionary:
    """`names[key]` has the genes of all species with that name, each by its best kind of name."""

    def __init__(
        self,
        species: Sequence[int],
        symbols: Iterable[str],
        synonyms: Iterable[str],
        full_names: Iterable[str],
    ) -> None:
        names = defaultdict[tuple[str, int], dict[int, GeneName]](dict)
        # The keys of the first tokens of a name, at which a match may continue over a space.
        self.prefixes: set[str] = set()
        for gene, fields in enumerate(zip(symbols, synonyms, full_names, strict=True)):
            for name in _list_names(gene, *fields):
                *prefixes, key = accumulate(split_tokens(name.text) or [""], extend_key)
                if len(key) > 1 and not key.isdigit():
                    names[key, species[gene]].setdefault(gene, name)
                    self.prefixes.update(prefixes)
        self.names: dict[str, list[GeneName]] = {}
        for (key, _), genes in names.items():
            if len(genes) <= MAX_GENES_PER_NAME:
                self.names.setdefault(key, []).extend(genes.values())


def _list_names(gene: int, symbol: str, synonyms: str, full_name: str) -> Iterable[GeneName]:
    yield GeneName(gene, NameKind.SYMBOL, symbol)
    for synonym in synonyms.split("|"):
        yield GeneName(gene, NameKind.FULL_NAME if " " in synonym else NameKind.SYNONYM, synonym)
    yield GeneName(gene, NameKind.FULL_NAME, full_name)
    yield GeneName(gene, NameKind.FULL_NAME, short_name := NAME_AFFIX_PATTERN.sub("", full_name))
    final_symbol = FINAL_SYMBOL_PATTERN.search(short_name)
    if final_symbol and len(final_symbol[1]) >= MIN_FINAL_SYMBOL_LENGTH:
        yield GeneName(gene, NameKind.DERIVED_NAME, final_symbol[1])
