"""Finds the terms that apply to a paper's species, with or without GO's taxon constraints."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gowh.warehouse.kernels.arrays import Floats
from gowh.warehouse.papers.methods.knowledge_base import Paper, Terms
from gowh.warehouse.papers.species.model import UNKNOWN_ORGANISM, LoadedSpecies, SpeciesModel
from gowh.warehouse.papers.species.organisms import WORD_KINDS

type Mask = NDArray[np.bool_]

MIN_POSSIBLE_PROBABILITY, MIN_PROBABLE_PROBABILITY = 0.1, 0.5
# A kingdom is possible if the text has this fraction of the words of its most named kingdom.
MIN_KINGDOM_WORD_FRACTION = 0.25
# That no gene of a kingdom has a term is evidence only if it has this many annotated genes,
# and this many genes of other kingdoms have the term.
MIN_KINGDOM_GENE_COUNT, MIN_OTHER_GENE_COUNT = 3000, 10


class TermFilter:
    """A term is foreign to a kingdom if none of its genes has it, and either many genes of other
    kingdoms do, or its name or an ancestor's has a word of another kingdom, such as kidney.
    """

    def __init__(self, species: LoadedSpecies, terms: Terms, model: SpeciesModel) -> None:
        self.organisms = organisms = model.organisms
        self.has_papers = bool(model.has_papers.any())
        kingdoms = np.unique(organisms.kingdoms)
        self.is_in_kingdom = organisms.kingdoms[:, None] == kingdoms
        is_known = np.array(model.organism_indices) != UNKNOWN_ORGANISM
        species_kingdoms = self.is_in_kingdom[model.organism_indices] & is_known[:, None]

        hints = (
            organisms.count_words(terms.names)[:, WORD_KINDS.index("hints")] * organisms.is_clade
        )
        hints[terms.is_root] = 0
        is_marked = (terms.graph.ancestors @ (hints @ self.is_in_kingdom)).T > 0
        gene_counts = species_kingdoms.T @ species.gene_counts.toarray()
        is_absent = (gene_counts.sum(axis=0) >= MIN_OTHER_GENE_COUNT) & (
            gene_counts.max(axis=1, keepdims=True) >= MIN_KINGDOM_GENE_COUNT
        )
        is_foreign = (gene_counts == 0) & (is_absent | (is_marked.any(axis=0) & ~is_marked))
        self.kingdom_terms: Mask = ~is_foreign
        self.species_terms: Mask = ~(species_kingdoms @ is_foreign) & (
            species.forbidden_terms.toarray() == 0
        )

    def find_applicable_terms(self, papers: Sequence[Paper], probabilities: Floats) -> Mask:
        """Return a papers-by-terms mask, from the species' `probabilities` for `papers`."""
        counts = self.organisms.count_words(paper.text for paper in papers).sum(axis=1)
        counts = counts @ self.is_in_kingdom
        is_possible = counts >= MIN_KINGDOM_WORD_FRACTION * counts.max(axis=1, keepdims=True)
        # Without words or neighbours, a probability is only the prior.
        has_evidence = counts.any(axis=1) | self.has_papers
        is_possible[has_evidence & (probabilities >= MIN_PROBABLE_PROBABILITY).any(axis=1)] = False
        selections = np.hstack([probabilities >= MIN_POSSIBLE_PROBABILITY, is_possible])
        masks = np.vstack([self.species_terms, self.kingdom_terms])
        return np.array([masks[is_selected].any(axis=0) for is_selected in selections])
