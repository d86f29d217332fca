"""The rows that `gowh suggest` stores for the worklist. Column comments describe the fields."""

from typing import NamedTuple


class SpeciesRow(NamedTuple):
    paper_id: str
    taxon_id: int
    probability: float
    is_ranked: bool


class GeneRow(NamedTuple):
    paper_id: str
    taxon_id: int
    gene_id: str
    mentioned_as: str
    mention_score: float


class TermRow(NamedTuple):
    paper_id: str
    taxon_id: int
    gene_id: str
    term_id: str
    paper_score: float
    term_score: float
    evidence: str
    sentence: str
    is_calibrated: bool


TABLE_NAMES = {
    SpeciesRow: "internal.predicted_species",
    GeneRow: "internal.predicted_gene",
    TermRow: "internal.predicted_gene_term",
}
type WorklistRow = SpeciesRow | GeneRow | TermRow
