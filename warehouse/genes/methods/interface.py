"""The interface of gene methods."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

from scipy.sparse import csr_array

from gowh.warehouse.genes.score_kind import ScoreKind
from gowh.warehouse.jobs.method_base import Method
from gowh.warehouse.kernels.arrays import Floats, Indices


class ProvidedInputs(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        raise KeyError(
            f"no input {name}. Declare it in required_inputs, and read it from the argument of fit"
        )


@dataclass(frozen=True)
class MethodInputs:
    """Everything that a method receives besides the known terms, for one aspect."""

    # Terms by terms, 1 at [child, parent]. Parents have lower indices than their children.
    parents: csr_array
    # The structural information content of each term, from 0 to 1.
    ic: Floats
    # The ids of the rows and of the columns of `known`.
    gene_ids: Sequence[str] = ()
    term_ids: Sequence[str] = ()
    # BP, MF or CC.
    aspect: str = "BP"
    # The data of the inputs that the method declares, by provider name.
    provided: Mapping[str, Any] = field(default_factory=ProvidedInputs)


class GeneMethod(Method):
    """Scores the terms of one aspect. The constructor's arguments are its parameters."""

    # Names of input providers. An optional input is absent from `provided` if it is unavailable.
    required_inputs: ClassVar[Sequence[str]] = ()
    optional_inputs: ClassVar[Sequence[str]] = ()
    # Whether `known` also has the genes without a term. It always has if an input is declared.
    scores_any_gene: ClassVar[bool] = False
    # Whether the scores are at most 1, and so need no rescaling.
    is_bounded: ClassVar[bool] = False
    # Whether the masked benchmark replaces the score of a known term with 1.
    sets_known_scores_to_one: ClassVar[bool] = True

    # `fit` may set these: genes-by-genes neighbour weights, and a warning for the user.
    similar_genes: csr_array | None = None
    fit_warning: str | None = None
    score_kind: ScoreKind = ScoreKind.UNCALIBRATED
    # The default method's predictions below this score are no suggestions.
    min_suggestion_score: float = 0

    def fit(self, known: csr_array, context: MethodInputs) -> Self:
        """Learn from `known`: genes by terms, 1 where a gene has a term after propagation."""
        # Every worker unpickles the fitted method, so it keeps no provided data by default.
        self.known, self.context = known, replace(context, provided=ProvidedInputs())
        return self

    @abstractmethod
    def score(self, genes: Indices) -> Floats:
        """Return finite, non-negative scores of all terms for the rows `genes` of `known`."""
