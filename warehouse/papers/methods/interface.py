"""The interface of paper methods, which `gowh.methods` exports for plug-ins."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple, Self

from scipy.sparse import csr_array

from gowh.warehouse.jobs.method_base import Method
from gowh.warehouse.kernels.arrays import Floats
from gowh.warehouse.papers.methods.index import Index, Queries
from gowh.warehouse.papers.methods.knowledge_base import KnowledgeBase, Paper

NEIGHBOUR_COUNT = 150
# Bounds memory: a batch has a few dense arrays of its queries by all papers or all terms.
QUERY_BATCH_SIZE = 32


class Exponents(NamedTuple):
    """The exponent of (1 + feature) for each GOTA feature. `gowh tune` fits them."""

    paper_text: float = 8
    paper_title: float = 1
    paper_references: float = 2
    paper_year: float = 2
    term_text: float = 5
    term_name: float = 3
    term_references: float = 2
    term_year: float = 2

    @property
    def paper_exponents(self) -> tuple[float, ...]:
        return self.paper_text, self.paper_title, self.paper_references, self.paper_year

    @property
    def term_exponents(self) -> tuple[float, ...]:
        return self.term_text, self.term_name, self.term_references, self.term_year


class Scores(NamedTuple):
    """The result of `PaperMethod.score`.

    `terms` has shape (n_queries, n_terms). `neighbours` has shape (n_queries, n_papers) and holds
    the weights of the knowledge base papers; the column nearest_papers is derived from it.
    """

    terms: Floats
    neighbours: csr_array | None = None


class PaperMethod(Method):
    """Scores GO terms for papers. A subclass implements `score`, and may override `fit`.

    The constructor's parameters are set with `--parameter METHOD.NAME=VALUE`. A fitted instance
    must be picklable, as it is cached on disk.
    """

    # The information levels at which the benchmark runs the method. The first has the most fields.
    levels: ClassVar[tuple[str, ...]] = ("PM", "T+A", "T")
    # If True, `gowh suggest` uses the default method when no labelled paper has text.
    requires_papers: ClassVar[bool] = True
    # If False, suggestions have no confidence level and no matched words.
    reads_text: ClassVar[bool] = True

    def fit(self, knowledge_base: KnowledgeBase, index: Index, exponents: Exponents) -> Self:
        """Fit the method. Retain `index`, the vectorised `knowledge_base`, not the texts."""
        self.index, self.exponents = index, exponents
        return self

    @abstractmethod
    def score(self, queries: Queries) -> Scores:
        """Return a finite score >= 0 for each query and term. A term with 0 is not suggested."""

    @property
    def confidence_method(self) -> PaperMethod:
        """The method whose top score for a text determines the confidence level."""
        return self

    def aggregate_votes(self, neighbours: csr_array) -> Scores:
        """Score each term by the summed weights of the `neighbours` that are labelled with it."""
        return Scores((neighbours @ self.index.labels).toarray(), neighbours)


def iterate_batches(
    papers: Sequence[Paper], size: int = QUERY_BATCH_SIZE
) -> Iterator[Sequence[Paper]]:
    return (papers[start : start + size] for start in range(0, len(papers), size))
