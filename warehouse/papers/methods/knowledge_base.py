"""The training inputs of a paper method: labelled papers and ontology terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import Indices
from gowh.warehouse.kernels.set_similarity import TermGraph

FALLBACK_TITLE_WORD_COUNT = 12


class Paper(NamedTuple):
    """The input fields of a paper. Labels are omitted so that a query cannot leak them."""

    paper_id: str = ""
    title: str = ""
    abstract: str = ""
    year: int | None = None
    author_ids: Sequence[str] = ()
    cited_ids: Sequence[str] = ()
    is_retracted: bool = False

    @property
    def text(self) -> str:
        return f"{self.title} {self.abstract}".strip()

    @property
    def title_or_prefix(self) -> str:
        """The title or, if it is empty, a title-length prefix of the abstract."""
        return self.title or " ".join(self.abstract.split()[:FALLBACK_TITLE_WORD_COUNT])

    def restrict_to_level(self, level: str) -> Self:
        """Clear the fields that `level` omits. The id and authors stay, to exclude neighbours."""
        if level == "PM":
            return self
        return self._replace(
            abstract="" if level == "T" else self.abstract, year=None, cited_ids=()
        )


@dataclass(frozen=True)
class Terms:
    """The non-obsolete terms of all aspects, in topological order (parents first).

    A description concatenates the name, synonyms and definition.
    """

    ids: Sequence[str]
    names: Sequence[str]
    descriptions: Sequence[str]
    aspects: NDArray[np.str_]
    is_root: NDArray[np.bool_]
    is_do_not_annotate: NDArray[np.bool_]
    graph: TermGraph


@dataclass(frozen=True)
class KnowledgeBase:
    """`labels` is 1 at [paper, term]. Labelled papers without text count toward frequencies."""

    papers: Sequence[Paper]
    labels: csr_array
    terms: Terms
    textless_ids: Sequence[str]
    textless_labels: csr_array

    def select_papers(self, rows: Indices) -> KnowledgeBase:
        """Return a knowledge base of only the papers at `rows`, without textless papers."""
        papers = [self.papers[row] for row in rows]
        return KnowledgeBase(papers, self.labels[rows], self.terms, (), self.labels[:0])
