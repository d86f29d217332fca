"""Splits papers into sentences, and matches the sentences with terms."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Protocol

import numpy as np

from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.papers.methods.index import Index
from gowh.warehouse.papers.methods.knowledge_base import Paper

# Not after an initial, as in "A. thaliana", or a common abbreviation.
BOUNDARY_PATTERN = re.compile(
    r"(?<=[.?!])(?<!\b[A-Za-z]\.)(?<!\b(?:al|vs|pv|cv|sp|ca)\.)(?<!\b(?:ref|Fig|spp|Mol|Sci)\.)"
    r"(?<!\b(?:Biol|Chem|Proc|Natl|Acad)\.)"
    r"\s+(?=\S*[A-Z\d]|[a-z]{3})"
)
FINDING_PATTERN = re.compile(
    r"\b(?:we|our|here|these (?:results|data|findings))\b"
    r"|mutant|knock|depletion|overexpress|loss of",
    re.IGNORECASE,
)
MATCH_KINDS = "name_coverage", "description_cosine"
# The weights, relative to a full match of the term's name, of what else makes a sentence evidence.
DESCRIPTION_WEIGHT, GENE_WEIGHT, FINDING_WEIGHT = 2, 1, 0.1


class GeneSentences(Protocol):
    @property
    def paper(self) -> int: ...
    @property
    def sentence_indices(self) -> list[int]: ...


def split_sentences(paper: Paper) -> list[str]:
    """Return the title, if there is one, and the sentences of the abstract."""
    return list(filter(None, [paper.title, *BOUNDARY_PATTERN.split(paper.abstract)]))


class Sentences:
    """The sentences of a batch of papers. `texts` and `is_finding` have a list for each paper."""

    def __init__(self, index: Index, papers: Sequence[Paper]) -> None:
        self.index, self.texts = index, list(map(split_sentences, papers))
        # Whether a sentence reports a result of the paper rather than background.
        self.is_finding = [
            np.array([bool(FINDING_PATTERN.search(text)) for text in texts]) for texts in self.texts
        ]
        self.vectors = index.vectorise_texts(list(chain(*self.texts))).for_terms

    def summarise_matches(
        self, genes: Sequence[GeneSentences], gene_indices: Indices, terms: Indices
    ) -> dict[str, Floats]:
        """Return features for each of the sorted `gene_indices` and its entry of `terms`."""
        blocks = []
        for gene, matches in self._iterate_matches(genes, gene_indices, terms):
            with_gene = matches[:, gene.sentence_indices]
            summaries = {
                "any": matches.max(axis=1),
                "gene": with_gene.max(axis=1),
                "gene_mean": with_gene.mean(axis=1),
                "first": matches[:, 0],
                "last": matches[:, -1],
                "finding": (matches * self.is_finding[gene.paper][:, None]).max(axis=1),
            }
            blocks.append(np.vstack(list(summaries.values())))
        names = [f"{scope}_{kind}" for scope in summaries for kind in MATCH_KINDS]
        return dict(zip(names, np.hstack(blocks), strict=True))

    def find_best_sentences(
        self, genes: Sequence[GeneSentences], gene_indices: Indices, terms: Indices
    ) -> list[str]:
        """Return the sentence that best supports each gene and term."""
        sentences = []
        for gene, (coverage, cosine) in self._iterate_matches(genes, gene_indices, terms):
            bonuses = FINDING_WEIGHT * self.is_finding[gene.paper]
            bonuses[gene.sentence_indices] += GENE_WEIGHT
            scores = coverage + DESCRIPTION_WEIGHT * cosine + bonuses[:, None]
            sentences += [self.texts[gene.paper][index] for index in scores.argmax(axis=0)]
        return sentences

    def _iterate_matches(
        self, genes: Sequence[GeneSentences], gene_indices: Indices, terms: Indices
    ) -> Iterator[tuple[GeneSentences, Floats]]:
        """Yield each gene with an array of shape (len(MATCH_KINDS), n_sentences, n_its_terms).

        The name coverage is the fraction of the TF-IDF weight of the name that a sentence has.
        """
        unique_terms, term_columns = np.unique(terms, return_inverse=True)
        all_matches = [
            (self.vectors.sign() @ self.index.names[unique_terms].power(2).T).toarray(),
            (self.vectors @ self.index.descriptions[unique_terms].T).toarray(),
        ]
        matches = np.split(np.stack(all_matches), np.cumsum(list(map(len, self.texts))), axis=1)
        indices, starts = np.unique(gene_indices, return_index=True)
        for index, columns in zip(
            indices.tolist(), np.split(term_columns, starts[1:]), strict=True
        ):
            yield genes[index], matches[genes[index].paper][..., columns]
