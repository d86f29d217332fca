"""Counts the words by which a text shows its organism, as data/organisms.toml lists them."""

import re
import tomllib
from collections.abc import Iterable
from itertools import chain, pairwise

import numpy as np

from gowh.warehouse.kernels.arrays import Floats
from gowh.warehouse.resources import DATA_DIRECTORY

ORGANISMS_PATH = DATA_DIRECTORY / "organisms.toml"
WORD_KINDS = "names", "hints"
WORD_PATTERN = re.compile(r"[a-z0-9]+")
# Phrases in which an organism is a laboratory tool, or a word has another meaning.
IGNORED_PHRASE_PATTERN = re.compile(
    r"yeast[- ](?:one|two|three|[123])[- ]hybrid|xenopus (?:laevis )?oocytes?|bovine serum"
    r"|(?:expressed|expression|produced) in (?:e\.|escherichia) coli|insect cells?"
    r"|(?:dorsal|nerve|aortic|tooth) roots?|root[- ]mean|polyposis coli"
)


class Organisms:
    """The organisms and clades. `lineages[i]` has the index of `i` and of each clade above it."""

    def __init__(self) -> None:
        tables = tomllib.loads(ORGANISMS_PATH.read_text("utf-8"))
        self.names = list(tables)
        self.lineages: list[list[int]] = []
        self.symbol_prefixes: list[list[str]] = []
        self.symbol_patterns: dict[int, re.Pattern[str]] = {}
        self.words: dict[str, tuple[int, int]] = {}
        for index, table in enumerate(tables.values()):
            clades = self.lineages[self.names.index(table["parent"])] if "parent" in table else []
            self.lineages.append([index, *clades])
            self.symbol_prefixes.append(table.get("symbol_prefixes", "").split())
            if pattern := table.get("symbol_pattern"):
                self.symbol_patterns[index] = re.compile(rf"\b(?:{pattern})\b")
            for kind, key in enumerate(WORD_KINDS):
                self.words |= dict.fromkeys(table.get(key, "").split(), (kind, index))
        self.kingdoms = np.array([lineage[-1] for lineage in self.lineages])
        self.is_clade = np.isin(self.names, [table.get("parent", "") for table in tables.values()])

    def count_words(self, texts: Iterable[str]) -> Floats:
        """Return an array of shape (n_texts, len(WORD_KINDS), n_organisms)."""
        texts = list(texts)
        counts = np.zeros((len(texts), len(WORD_KINDS), len(self.names)), np.float32)
        for text_counts, text in zip(counts, texts, strict=True):
            words = WORD_PATTERN.findall(IGNORED_PHRASE_PATTERN.sub(" ", text.lower()))
            for key in filter(
                None, map(self.words.get, chain(words, map("_".join, pairwise(words))))
            ):
                text_counts[key] += 1
        return counts

    def find_named_organisms(self, words: Iterable[str]) -> list[int]:
        """Return the organism of each of the lower-case `words` that is the name of one."""
        entries = filter(None, map(self.words.get, words))
        return [index for kind, index in entries if WORD_KINDS[kind] == "names"]

    def count_symbols(self, texts: Iterable[str]) -> Floats:
        """Count the words of each text that follow each organism's gene nomenclature."""
        texts = list(texts)
        counts = np.zeros((len(texts), len(self.names)), np.float32)
        for index, pattern in self.symbol_patterns.items():
            counts[:, index] = [len(pattern.findall(text)) for text in texts]
        return counts
