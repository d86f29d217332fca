"""The probability that a paper is about each loaded species.

It is a logistic model of the organisms that the text names and of the species of the nearest
curated papers. A warehouse has no curated paper of a species that it lacks, so the coefficients are
bundled. Features are relative to the species, so the coefficients apply to any species.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import Floats, Indices, select_top_k_per_row
from gowh.warehouse.papers.methods.index import Queries
from gowh.warehouse.papers.methods.knowledge_base import Paper
from gowh.warehouse.papers.species.organisms import Organisms
from gowh.warehouse.resources import DATA_DIRECTORY

COEFFICIENTS_PATH = DATA_DIRECTORY / "species_coefficients.json"
RELATIONS = "same", "clade", "sibling", "same_kingdom", "other_kingdom"
NEIGHBOUR_COUNT = 20
# A species with fewer curated papers gets no features from its papers.
MIN_PAPER_COUNT = 20
MAX_SAMPLED_PAPERS = 500
UNKNOWN_ORGANISM = -1
OTHER_SPECIES = "none of ours"


class LoadedSpecies(NamedTuple):
    """The species of the present."""

    names: Sequence[str]
    taxon_ids: Indices
    # 1 at [species, paper of the knowledge base] if the species' annotations cite the paper.
    papers: csr_array
    # The number of genes at [species, term], after propagation.
    gene_counts: csr_array
    # 1 at [species, term] if a taxon constraint forbids it.
    forbidden_terms: csr_array


class SpeciesModel:
    def __init__(self, species: LoadedSpecies, papers: Sequence[Paper]) -> None:
        self.names, self.taxon_ids, self.organisms = species.names, species.taxon_ids, Organisms()
        self.is_curated = species.papers.T.toarray() > 0
        self.organism_indices = [
            self._find_organism(name, [papers[row] for row in np.flatnonzero(is_curated).tolist()])
            for name, is_curated in zip(self.names, self.is_curated.T, strict=True)
        ]
        self.relations = np.array(list(map(self._list_relations, self.organism_indices))).reshape(
            -1, len(self.organisms.names)
        )
        self.has_papers = self.is_curated.sum(axis=0) >= MIN_PAPER_COUNT
        coefficients = json.loads(COEFFICIENTS_PATH.read_text("utf-8"))
        self.coefficients = [
            coefficients.get(self._choose_coefficient_set(index), coefficients["other"])
            for index in range(len(self.names))
        ]

    def predict_probabilities(self, queries: Queries) -> Floats:
        """Return an array of shape (n_queries, n_species). A paper may have several species."""
        logits = np.zeros((len(queries.papers), len(self.names)))
        for name, values in self.compute_features(queries).items():
            logits += values * [coefficients[name] for coefficients in self.coefficients]
        return np.asarray(1 / (1 + np.exp(-logits)))

    def select_likeliest_names(self, probabilities: Floats) -> list[str]:
        """Return the name of each paper's likeliest species, as the view likely_species does."""
        table = np.column_stack([probabilities, 1 - probabilities.sum(axis=1)])
        return [[*self.names, OTHER_SPECIES][index] for index in table.argmax(axis=1)]

    def list_symbol_prefixes(self) -> list[list[str]]:
        return [
            [] if index == UNKNOWN_ORGANISM else self.organisms.symbol_prefixes[index]
            for index in self.organism_indices
        ]

    def compute_features(self, queries: Queries) -> dict[str, Floats]:
        """Return arrays that broadcast to (n_queries, n_species), by name."""
        texts = [paper.text for paper in queries.papers]
        names, hints = self.organisms.count_words(texts).transpose(1, 0, 2)
        title_names = self.organisms.count_words(paper.title for paper in queries.papers)[:, 0]
        counts = {
            "names": names,
            "any_name": np.sign(names),
            "title_names": title_names,
            "hints": hints,
            "symbols": self.organisms.count_symbols(texts),
        }
        features = {
            f"{kind}_{relation}": np.log1p(values @ (self.relations == index).T)
            for kind, values in counts.items()
            for index, relation in enumerate(RELATIONS)
        }
        # Of human's siblings, the mouse is by far the most often curated.
        mouse = self.organisms.names.index("mouse")
        features |= {
            f"{kind}_mouse": np.log1p(values[:, [mouse]]) for kind, values in counts.items()
        }
        return features | self._compute_neighbour_features(queries) | {"intercept": np.ones((1, 1))}

    def _compute_neighbour_features(self, queries: Queries) -> dict[str, Floats]:
        has_papers = self.has_papers
        votes, best_cosines = np.zeros((2, len(queries.papers), len(self.names)))
        totals = np.zeros((len(queries.papers), 1))
        if has_papers.any():
            cosines = queries.get_paper_cosines() * (1 - queries.query_rows.toarray())
            rows, neighbours, values, _ = select_top_k_per_row(cosines, NEIGHBOUR_COUNT)
            species_cosines = values[:, None] * self.is_curated[neighbours]
            np.add.at(votes, rows, species_cosines**2)
            np.add.at(totals, rows, values[:, None] ** 2)
            np.maximum.at(best_cosines, rows, species_cosines)
        fractions = votes / np.maximum(totals, 1e-9)
        priors = self.is_curated.sum(axis=0) / max(len(self.is_curated), 1)
        return {
            "has_papers": has_papers[None].astype(float),
            "log_vote_fraction": has_papers * np.log(fractions + 0.02),
            "vote_excess": has_papers * (fractions - priors),
            "log_paper_fraction": has_papers[None] * np.log(priors + 0.02),
            "log_best_cosine": has_papers * np.log(best_cosines + 0.05),
        }

    def _choose_coefficient_set(self, species_index: int) -> str:
        """Authors often omit that a gene is human or mouse, so those have their own coefficients.

        Human's make a species likely unless the text names another. They also serve a species whose
        names are unknown, if it has papers or is the only one.
        """
        if (index := self.organism_indices[species_index]) != UNKNOWN_ORGANISM:
            return self.organisms.names[index]
        return "human" if self.has_papers[species_index] or len(self.names) == 1 else "other"

    def _find_organism(self, name: str, papers: Sequence[Paper]) -> int:
        """Return the organism of that name, else the one that it or most of its `papers` name."""
        if name in self.organisms.names:
            return self.organisms.names.index(name)
        for texts in ([name], [paper.text for paper in papers[:MAX_SAMPLED_PAPERS]]):
            text_counts = (self.organisms.count_words(texts)[:, 0] > 0).sum(axis=0)
            if text_counts.max() > len(texts) / 2:
                return int(text_counts.argmax())
        return UNKNOWN_ORGANISM

    def _list_relations(self, index: int) -> list[int]:
        """Return, for each organism, the index in RELATIONS of its relation to organism `index`."""
        if index == UNKNOWN_ORGANISM:
            relations = ("clade" if each else "same_kingdom" for each in self.organisms.is_clade)
            return list(map(RELATIONS.index, relations))
        lineage = self.organisms.lineages[index]
        return [
            [
                other[0] == index,
                other[0] in lineage,
                len(other) > 1 and other[1:] == lineage[1:],
                other[-1] in lineage,
                True,
            ].index(True)
            for other in self.organisms.lineages
        ]
