"""Finds the gene names in the sentences of a paper."""

import re
from bisect import bisect_right
from collections.abc import Container, Iterator, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

from gowh.warehouse.kernels.text_vectors import STOP_WORDS
from gowh.warehouse.papers.worklist.abbreviations import find_abbreviations
from gowh.warehouse.papers.worklist.gene_names import (
    GREEK_LETTERS,
    NAME_AFFIX_PATTERN,
    TOKEN_PATTERN,
    GeneDictionary,
    GeneName,
    NameKind,
    build_key,
    extend_key,
)

# Before these, a word is part of another name (osm-3, but not the allele cca1-1) or names no gene.
EXCLUDING_SUFFIX_PATTERN = re.compile(
    r"(?<!\d)[-\u2010]\d|\.\d|[- ](?:domain|motif|repeat|box)(?:s|es)?\b"
)
MAX_HYPHENATED_TOKENS = 4
# A shorter word in lower case, such as dawn, must equal the name.
MIN_CASELESS_WORD_LENGTH = 5


class Mention(NamedTuple):
    name: GeneName
    sentence_index: int
    start: int
    end: int
    text: str
    # The number of genes of its species that have the name.
    gene_count: int
    has_species_affix: bool
    # The text's definition of the name, if it is an abbreviation.
    long_form: str | None
    # Whether `long_form` is a name of the gene.
    is_defined_as_gene: bool


class MentionFinder:
    def __init__(
        self, dictionary: GeneDictionary, species: Sequence[int], prefixes: Sequence[list[str]]
    ) -> None:
        """`species` has the species index of each gene, and `prefixes` those of each species."""
        self.dictionary, self.species, self.prefixes = dictionary, species, prefixes
        alternatives = "|".join(sorted(set(chain(*prefixes))))
        # AtPIN1, hTERT and Cdc28p.
        self.affix_pattern = re.compile(rf"({alternatives})-?([A-Z]\w.*)|([A-Z]\w+\d)p")

    def find_mentions(self, sentences: Sequence[str]) -> list[Mention]:
        """Return the mentions, with offsets into the sentences joined by spaces."""
        text = " ".join(sentences)
        sentence_ends = list(accumulate(len(sentence) + 1 for sentence in sentences))
        definitions = {
            build_key(short_form): (short_form, long_form, self._find_defined_names(long_form))
            for short_form, long_form in find_abbreviations(text).items()
        }
        mentions = []
        for start, end, key in self._match_keys(text, definitions):
            word = text[start:end]
            names = [name for name in self.dictionary.names.get(key, ()) if _can_be(word, name)]
            if has_affix := not names:
                names = self._find_affixed_names(word)
            short_form, long_form, defined_names = definitions.get(key, (None, None, []))
            defined_species = {self.species[name.gene] for name in defined_names}
            if defined_names and (word == short_form or not word.islower()):
                # The definition overrides the dictionary: uPA is PLAU, not PRAP1.
                genes = {name.gene: name for name in defined_names}
                genes |= {name.gene: name for name in names if name.gene in genes}
                names = [name for name in names if self.species[name.gene] not in defined_species]
                names += genes.values()
            species = [self.species[name.gene] for name in names]
            mentions += [
                Mention(
                    name,
                    bisect_right(sentence_ends, start),
                    start,
                    end,
                    word,
                    species.count(each_species),
                    has_affix and not defined_names,
                    long_form,
                    each_species in defined_species,
                )
                for name, each_species in zip(names, species, strict=True)
            ]
        return mentions

    def _find_defined_names(self, long_form: str) -> list[GeneName]:
        keys = build_key(long_form), build_key(NAME_AFFIX_PATTERN.sub("", long_form))
        return next(filter(None, map(self.dictionary.names.get, keys)), [])

    def _match_keys(
        self, text: str, defined_keys: Container[str]
    ) -> Iterator[tuple[int, int, str]]:
        """Yield the span and key of the longest possible name at each token, without overlaps."""
        matches, names = list(TOKEN_PATTERN.finditer(text)), self.dictionary.names
        tokens = [match[0].lower() for match in matches]
        if not text.isascii():
            tokens = [token.translate(GREEK_LETTERS) for token in tokens]
        match_end = 0
        for first, first_match in enumerate(matches):
            if (start := first_match.start()) < match_end:
                continue
            key, longest = "", None
            for last in range(first, len(tokens)):
                key, end = extend_key(key, tokens[last]), matches[last].end()
                if key in names or key in defined_keys or self._find_affixed_names(text[start:end]):
                    longest = start, end, key
                is_hyphenated = (
                    text[end : end + 1] in "-\u2010;" and text[end + 1 : end + 2].isalnum()
                )
                if not (
                    (is_hyphenated and last - first < MAX_HYPHENATED_TOKENS)
                    or (key in self.dictionary.prefixes and text[end : end + 2] != ". ")
                ):
                    break
            if longest and not EXCLUDING_SUFFIX_PATTERN.match(text, longest[1]):
                match_end = longest[1]
                yield longest

    def _find_affixed_names(self, word: str) -> list[GeneName]:
        """Return the names that `word` is after the removal of their species' affix."""
        if not (match := self.affix_pattern.fullmatch(word)):
            return []
        prefix, stem = match[1], match[2] or match[3]
        return [
            name
            for name in self.dictionary.names.get(build_key(stem), ())
            if prefix is None or prefix in self.prefixes[self.species[name.gene]]
        ]


def _can_be(word: str, name: GeneName) -> bool:
    """Whether `word`, which has the key of `name`, is not merely a word of English."""
    if " " in word:
        return " " in name.text or "-" in name.text or not word.islower()
    if not (word.isalpha() and word[1:].islower()):
        return True
    if word.lower() in STOP_WORDS:
        return False
    is_long = len(word) >= MIN_CASELESS_WORD_LENGTH
    return (
        is_long
        or word == name.text
        or (word.istitle() and len(word) > 2)
        or (name.kind is NameKind.FULL_NAME and len(word) > 3)
    )
