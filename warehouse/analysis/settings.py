"""The options of `gowh similar`, and the gene lists that it shares with `gowh enrich`."""

import os
from collections.abc import Iterable
from typing import Any

lazy from pandas import DataFrame, isna

from gowh.warehouse.errors import InvalidOptionError
from gowh.warehouse.options import Option, PathLike, convert_value, list_items
from gowh.warehouse.settings import EVIDENCE_HELP, AspectSettings, SpeciesSettings
lazy from gowh.warehouse.sources.gene_list import read_gene_columns

# The path of a file, or the entries themselves.
GeneList = str | list[str]
GeneListInput = PathLike | Iterable[str | int]


def parse_gene_list(value: Any) -> GeneList:
    if isinstance(value, str | os.PathLike):
        return str(os.fspath(value))
    if isinstance(value, DataFrame):
        raise InvalidOptionError("Give one column of the DataFrame, not all of it.")
    # Drop missing values: str() would turn them into nan, which is the symbol of a fly gene.
    entries = value if isinstance(value, Iterable) else list_items(value)
    return [str(entry) for entry in entries if not isna(entry)]


def _parse_single_gene(value: object) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str):
        raise InvalidOptionError(
            f"GENE must be one gene; got a {type(value).__name__}. "
            "Give a list of genes with --genes (genes= in Python)."
        )
    return str(convert_value("GENE", value, str))


def load_gene_columns(genes: GeneList) -> dict[str, list[str]]:
    return read_gene_columns(genes) if isinstance(genes, str) else {"gene": genes}


class SimilaritySettings(AspectSettings, SpeciesSettings):
    """Find the genes with the most similar terms, or compare all pairs of a list.

    Example: gowh similar TP53 --aspect BP
    """

    gene: Option[str | None] = Option(
        default=None,
        kw_only=False,
        parse=_parse_single_gene,
        help="A gene's id, symbol or synonym.",
    )
    genes: Option[GeneList | None, GeneListInput | None] = Option(
        default=None,
        parse=parse_gene_list,
        metavar="FILE",
        help="Compare all pairs of these, one on each line.",
    )
    evidence: Option[str] = Option(default="all", help=EVIDENCE_HELP)
    measure: Option[str] = Option(
        default="lin",
        choices=("lin", "resnik", "disjoint"),
        help="Between terms: lin, resnik or disjoint.",
    )
    ic: Option[str] = Option(
        default="structural",
        choices=("structural", "corpus"),
        help="Information content: structural or corpus.",
    )
    propagated: Option[bool] = Option(
        default=False, help="Compare ancestors too, not only direct terms."
    )
    top: Option[int] = Option(default=10, minimum=1, help="Nearest genes in each aspect.")

    def validate(self) -> None:
        if (self.gene is None) == (self.genes is None):
            raise InvalidOptionError(
                "Give either one gene, or a list of genes with --genes (genes= in Python)."
            )
