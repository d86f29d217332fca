"""Trains the worklist's ranker on the curated papers, each with its own rows hidden."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from duckdb import DuckDBPyConnection

from gowh.warehouse.kernels.threads import collect_in_threads
from gowh.warehouse.papers.knowledge_base_loader import load_knowledge_base
from gowh.warehouse.papers.methods.interface import iterate_batches
from gowh.warehouse.papers.methods.knowledge_base import Paper
from gowh.warehouse.papers.suggester import Suggester
from gowh.warehouse.papers.worklist.evidence import CODES
from gowh.warehouse.papers.worklist.gene_knowledge import load_gene_knowledge
from gowh.warehouse.papers.worklist.ranker import WorklistRanker
from gowh.warehouse.papers.worklist.term_features import list_candidates
from gowh.warehouse.papers.worklist.trees import Examples, TrainedTrees, stack_features, train_trees

MAX_TRAINING_PAPERS = 8000
# The least number of curated rows among the candidates from which trees are trained.
MIN_POSITIVE_COUNT = 500
# Negatives below this rank among the paper's terms are sampled at this rate.
FULLY_SAMPLED_RANK, NEGATIVE_SAMPLING_RATE = 8, 0.2
ROUND_COUNTS = {"genes": 200, "terms": 300, "evidence": 80}

# The evidence codes by knowledge base row, gene and term.
type Labels = dict[tuple[int, int], dict[int, str]]


def train_ranker(
    con: DuckDBPyConnection, suggester: Suggester, species: str | None
) -> WorklistRanker:
    """Return the ranker of `species`, or of all. It has no trees if there are too few labels."""
    knowledge_base = load_knowledge_base(con, species)
    knowledge = load_gene_knowledge(con, knowledge_base, suggester.species_model.taxon_ids)
    ranker = WorklistRanker(knowledge, suggester, knowledge_base.terms, species)
    ranker.trees = _train_all_trees(ranker, knowledge_base.papers)
    return ranker


def _train_all_trees(ranker: WorklistRanker, papers: Sequence[Paper]) -> TrainedTrees | None:
    labels: Labels = {}
    for gene, term, paper, _, code in zip(
        *(each.tolist() for each in ranker.knowledge.select_labels()), strict=True
    ):
        labels.setdefault((paper, gene), {})[term] = code
    rows = np.random.default_rng(1).permutation(len(papers))[:MAX_TRAINING_PAPERS]
    batches = collect_in_threads(
        partial(_build_examples, ranker, labels),
        iterate_batches([papers[row] for row in rows]),
    )
    examples = {name: [each[name] for each in batches if name in each] for name in ROUND_COUNTS}
    if sum(len(each.labels) for each in examples["evidence"]) < MIN_POSITIVE_COUNT:
        return None
    return TrainedTrees(
        *collect_in_threads(
            lambda name: train_trees(
                examples[name], ROUND_COUNTS[name], len(CODES) if name == "evidence" else 2
            ),
            ROUND_COUNTS,
        )
    )


def _build_examples(
    ranker: WorklistRanker, labels: Labels, papers: Sequence[Paper]
) -> dict[str, Examples]:
    """Return the examples of each field of TrainedTrees that has any.

    Each model is conditional: genes are those of the paper's curated species, terms those of its
    curated genes, and evidence codes those of its curated terms.
    """
    paper_rows = [ranker.index.rows[paper.paper_id] for paper in papers]
    suggester = ranker.suggester
    is_curated_species = suggester.species_model.is_curated[paper_rows]
    if (batch := ranker.find_genes(suggester.score_papers(papers), is_curated_species)) is None:
        return {}
    gene_labels = [labels.get((paper_rows[gene.paper], gene.gene), {}) for gene in batch.genes]
    is_curated = np.array(list(map(bool, gene_labels)))
    gene_features = ranker.gene_extractor.extract_features(batch)
    examples = {
        "genes": Examples(stack_features(gene_features), is_curated, np.ones(len(is_curated)))
    }
    candidates = list_candidates(batch, np.flatnonzero(is_curated))
    if not len(candidates.term):
        return examples
    pairs = zip(candidates.named_gene.tolist(), candidates.term.tolist(), strict=True)
    codes = np.array([gene_labels[gene].get(term, "") for gene, term in pairs])
    features = ranker.term_extractor.extract_features(batch, candidates, gene_features)
    rates = np.where(
        (codes != "") | (features["rank"] <= FULLY_SAMPLED_RANK), 1, NEGATIVE_SAMPLING_RATE
    )
    is_sampled = np.random.default_rng(paper_rows).random(len(rates)) < rates
    examples["terms"] = Examples(
        stack_features(features)[is_sampled], codes[is_sampled] != "", 1 / rates[is_sampled]
    )
    if (has_code := np.isin(codes, CODES)).any():
        curated = candidates.select_entries(has_code)
        sentences = curated.find_sentences(batch)
        examples["evidence"] = Examples(
            stack_features(ranker.evidence_extractor.extract_features(batch, curated, sentences)),
            np.array(list(map(CODES.index, codes[has_code]))),
            np.ones(has_code.sum()),
        )
    return examples
