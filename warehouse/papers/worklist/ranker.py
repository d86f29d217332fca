"""Computes P(gene | species) and P(term | gene) for a paper's rows, and proposes their evidence."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from gowh.warehouse.kernels.arrays import Floats, normalise_rows, select_top_k_per_row
from gowh.warehouse.papers.methods.knowledge_base import Terms
from gowh.warehouse.papers.suggester import ScoredPapers, Suggester
from gowh.warehouse.papers.worklist.evidence import EvidenceFeatureExtractor
from gowh.warehouse.papers.worklist.gene_features import Features, GeneBatch, GeneFeatureExtractor
from gowh.warehouse.papers.worklist.gene_knowledge import NO_PAPER, GeneKnowledge
from gowh.warehouse.papers.worklist.method_cues import count_cues
from gowh.warehouse.papers.worklist.named_genes import GeneRecogniser
from gowh.warehouse.papers.worklist.rows import GeneRow, SpeciesRow, TermRow, WorklistRow
from gowh.warehouse.papers.worklist.sentences import Sentences
from gowh.warehouse.papers.worklist.term_features import (
    Candidates,
    TermFeatureExtractor,
    list_candidates,
)
from gowh.warehouse.papers.worklist.trees import TrainedTrees, predict_probabilities

SCORED_TERM_COUNT = 200
MIN_SPECIES_SCORE, MIN_MENTION_SCORE = 0.1, 0.05
# The least product of a stored row's mention_score and term_score.
MIN_ROW_SCORE = 0.02
# Without training, a name that more term descriptions use, such as DNA, is no gene.
MAX_DESCRIPTION_COUNT = 30


class WorklistRanker:
    """Until `trees` is set, it scores by an uncalibrated formula."""

    def __init__(
        self, knowledge: GeneKnowledge, suggester: Suggester, terms: Terms, species: str | None
    ) -> None:
        """If `species` is given, only its genes get rows."""
        self.is_ranked = [species in (None, name) for name in suggester.species_model.names]
        self.knowledge, self.suggester, self.index = knowledge, suggester, suggester.index
        self.recogniser = GeneRecogniser(knowledge, suggester.species_model)
        self.gene_extractor = GeneFeatureExtractor(knowledge, self.index)
        self.term_extractor = TermFeatureExtractor(knowledge, self.index, terms)
        self.evidence_extractor = EvidenceFeatureExtractor(knowledge.rows, terms)
        self.trees: TrainedTrees | None = None

    def find_genes(self, scored: ScoredPapers, is_searched: np.ndarray) -> GeneBatch | None:
        """Find the genes of each paper and species for which `is_searched` is true."""
        if not is_searched.any():
            return None
        papers = scored.queries.papers
        sentences = Sentences(self.index, papers)
        genes = [
            gene
            for index, paper in enumerate(papers)
            if (species := np.flatnonzero(is_searched[index]).tolist())
            for gene in self.recogniser.find_genes(index, paper, sentences, species)
        ]
        if not genes:
            return None
        rows, terms, values, _ = select_top_k_per_row(scored.terms, SCORED_TERM_COUNT)
        scores = normalise_rows(csr_array((values, (rows, terms)), shape=scored.terms.shape))
        paper_rows = np.array([self.index.rows.get(paper.paper_id, NO_PAPER) for paper in papers])
        paper_indices = np.array([gene.paper for gene in genes])
        known_terms = self.knowledge.find_known_terms(
            np.array([gene.gene for gene in genes]), paper_rows[paper_indices]
        )
        return GeneBatch(
            papers,
            paper_rows,
            sentences,
            count_cues([paper.text for paper in papers]),
            scores.sorted_indices(),
            genes,
            paper_indices,
            known_terms,
        )

    def rank_rows(self, scored: ScoredPapers) -> list[WorklistRow]:
        """Return the rows of the uncurated papers among `scored`."""
        papers, taxon_ids = scored.queries.papers, self.suggester.species_model.taxon_ids.tolist()
        is_uncurated = np.array([paper.paper_id not in self.index.label_rows for paper in papers])
        species_rows = [
            SpeciesRow(papers[row].paper_id, *fields)
            for row in np.flatnonzero(is_uncurated).tolist()
            for fields in zip(
                taxon_ids, scored.species[row].round(4).tolist(), self.is_ranked, strict=True
            )
        ]
        is_searched = (is_uncurated[:, None] & np.array(self.is_ranked, bool)) & (
            scored.species >= MIN_SPECIES_SCORE
        )
        if (batch := self.find_genes(scored, is_searched)) is None:
            return [*species_rows]
        features = self.gene_extractor.extract_features(batch)
        mention_scores = self._score_genes(features)
        species = [self.knowledge.species[gene.gene] for gene in batch.genes]
        gene_rows = [
            GeneRow(
                batch.papers[gene.paper].paper_id,
                taxon_ids[species_index],
                self.knowledge.ids[gene.gene],
                gene.mentioned_as,
                round(float(score), 4),
            )
            for gene, species_index, score in zip(batch.genes, species, mention_scores, strict=True)
        ]
        named_genes = np.flatnonzero(mention_scores >= MIN_MENTION_SCORE)
        candidates = list_candidates(batch, named_genes)
        term_rows = self._rank_terms(batch, candidates, features, mention_scores, gene_rows)
        return [*species_rows, *(gene_rows[index] for index in named_genes), *term_rows]

    def _rank_terms(
        self,
        batch: GeneBatch,
        candidates: Candidates,
        gene_features: Features,
        mention_scores: Floats,
        gene_rows: list[GeneRow],
    ) -> list[TermRow]:
        if not len(candidates.term):
            return []
        features = self.term_extractor.extract_features(batch, candidates, gene_features)
        term_scores = self._score_terms(features)
        is_kept = term_scores * mention_scores[candidates.named_gene] >= MIN_ROW_SCORE
        if not is_kept.any():
            return []
        candidates = candidates.select_entries(is_kept)
        sentences = candidates.find_sentences(batch)
        return [
            TermRow._make(
                (
                    *gene_rows[gene][:3],
                    self.suggester.term_ids[term],
                    *fields,
                    self.trees is not None,
                )
            )
            for gene, term, *fields in zip(
                candidates.named_gene.tolist(),
                candidates.term.tolist(),
                features["relative_score"][is_kept].astype(float).round(4).tolist(),
                term_scores[is_kept].astype(float).round(4).tolist(),
                self._propose_evidence(batch, candidates, sentences),
                sentences,
                strict=True,
            )
        ]

    def _score_genes(self, features: Features) -> Floats:
        if self.trees:
            return predict_probabilities(self.trees.genes, features)
        # An abbreviation whose definition has no word of the gene's name is seldom the gene.
        is_defined_otherwise = features["long_form_overlap"] == 0
        is_name = features["name_description_count"] <= MAX_DESCRIPTION_COUNT
        return np.asarray(
            features["relative_count"] * is_name * np.where(is_defined_otherwise, 0.5, 1)
        )

    def _score_terms(self, features: Features) -> Floats:
        if self.trees:
            return predict_probabilities(self.trees.terms, features)
        support = 1 + features["gene_name_coverage"] + features["closest_known"]
        return np.asarray(features["relative_score"] * support / 3)

    def _propose_evidence(
        self, batch: GeneBatch, candidates: Candidates, sentences: Sequence[str]
    ) -> list[str]:
        extractor = self.evidence_extractor
        if self.trees:
            features = extractor.extract_features(batch, candidates, sentences)
            probabilities = predict_probabilities(self.trees.evidence, features)
        else:
            probabilities = extractor.compute_priors(batch, candidates)
        return extractor.select_codes(probabilities, candidates.term)
