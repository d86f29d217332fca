"""GOTA: score = weighted votes of the nearest papers * similarity of the query to the term."""

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import Floats
from gowh.warehouse.papers.methods import features
from gowh.warehouse.papers.methods.index import Queries
from gowh.warehouse.papers.methods.interface import NEIGHBOUR_COUNT, PaperMethod, Scores

# Above about this knowledge base size, the frequency prior does not improve validation metrics.
MAX_PRIOR_PAPER_COUNT = 4000
FREQUENCY_OFFSET = 2e-5


class GotaPapers(PaperMethod):
    def score(self, queries: Queries) -> Scores:
        excluded_papers = self.find_excluded_papers(queries)
        paper_features = features.compute_paper_features(self.index, queries, excluded_papers)
        return self.aggregate_votes(
            features.compute_neighbour_weights(paper_features, self.exponents)
        )

    def find_excluded_papers(self, queries: Queries) -> csr_array:
        """Return a queries-by-papers matrix, nonzero where the paper cannot be a neighbour."""
        return queries.query_rows


class GotaNoAuthors(GotaPapers):
    levels = ("PM",)

    def find_excluded_papers(self, queries: Queries) -> csr_array:
        return csr_array(queries.query_rows + queries.authors @ self.index.authors.T)


class GotaTerms(PaperMethod):
    requires_papers = False

    def score(self, queries: Queries) -> Scores:
        term_features = features.compute_term_features(self.index, queries)
        # The year feature (index 3) alone does not count as a match.
        is_matched = term_features[:3].any(axis=0) & ~self.index.is_root
        return Scores(features.compute_term_weights(term_features, self.exponents) * is_matched)


class Gota(GotaPapers):
    def score(self, queries: Queries) -> Scores:
        votes, neighbours = super().score(queries)
        term_features = features.compute_term_features(self.index, queries)
        term_weights = features.compute_term_weights(term_features, self.exponents)
        scores = self.smooth_votes(votes, queries) * term_weights
        scores[:, self.index.is_root] = 0
        return Scores(scores, neighbours)

    def smooth_votes(self, votes: Floats, queries: Queries) -> Floats:
        return votes


class GotaPrior(Gota):
    """GOTA with an annotation frequency prior, which smooths the sparse votes of a small KB."""

    requires_papers = False

    def smooth_votes(self, votes: Floats, queries: Queries) -> Floats:
        prior_weight = 1 - len(self.index.rows) / MAX_PRIOR_PAPER_COUNT
        if prior_weight > 0:
            counts = self.index.label_counts - queries.query_labels.toarray()
            frequency = counts / max(len(self.index.label_rows), 1)
            # Without the cube root, the most frequent terms would rank first for every query.
            votes += NEIGHBOUR_COUNT * prior_weight * np.cbrt(frequency + FREQUENCY_OFFSET)
        return votes
