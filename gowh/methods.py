"""The interfaces for prediction methods in other packages, and a check of their contract."""

from typing import Any

from gowh.warehouse.errors import MethodError
from gowh.warehouse.genes.methods.annotation_data import EvidenceCategory
from gowh.warehouse.genes.methods.interface import GeneMethod, MethodInputs
from gowh.warehouse.jobs.method_registry import bind_parameters, translate_method_errors
from gowh.warehouse.papers.methods.interface import PaperMethod, Scores
lazy from gowh.warehouse.genes.method_check import check_gene_method
lazy from gowh.warehouse.papers.method_check import check_paper_method

__all__ = [
    "EvidenceCategory",
    "GeneMethod",
    "MethodInputs",
    "PaperMethod",
    "Scores",
    "check_method",
]


def check_method(method_class: type[GeneMethod | PaperMethod], /, **parameters: Any) -> None:
    """Fit and score `method_class(**parameters)` on synthetic data; raise MethodError on a fault.

    The scores must have the right shape, be finite and non-negative, and not all be zero. They
    must not depend on the batch, and must be the same after a second fit and after pickling.
    """
    if not (isinstance(method_class, type) and issubclass(method_class, GeneMethod | PaperMethod)):
        raise MethodError(
            f"check_method takes a subclass of GeneMethod or PaperMethod; got {method_class!r}."
        )
    arguments = bind_parameters(method_class.__name__, method_class, parameters)

    def create_method() -> Any:
        with translate_method_errors(f"Cannot create {method_class.__name__} with {arguments}"):
            return method_class(**arguments)

    if issubclass(method_class, GeneMethod):
        check_gene_method(create_method)
    else:
        check_paper_method(create_method)
