"""The features from which an evidence code is proposed for a paper and a term."""

from collections.abc import Sequence

import numpy as np

from gowh.warehouse.kernels.arrays import Floats, Indices
from gowh.warehouse.papers.methods.knowledge_base import Terms
from gowh.warehouse.papers.worklist.gene_features import Features, GeneBatch
from gowh.warehouse.papers.worklist.gene_knowledge import NO_PAPER, AnnotationRows
from gowh.warehouse.papers.worklist.method_cues import count_cues
from gowh.warehouse.papers.worklist.term_features import Candidates
from gowh.warehouse.settings import PROTEIN_BINDING

CODES = "IDA", "IMP", "IPI", "IGI", "IEP"
DEFAULT_CODES = {"BP": "IMP", "MF": "IDA", "CC": "IDA"}
FOLD_COUNT = 4


class EvidenceFeatureExtractor:
    def __init__(self, rows: AnnotationRows, terms: Terms) -> None:
        self.aspects = np.unique(terms.aspects, return_inverse=True)[1]
        default_codes = np.array([DEFAULT_CODES[aspect] for aspect in terms.aspects])
        is_binding = np.array(terms.ids) == PROTEIN_BINDING
        self.is_default = np.where(is_binding, "IPI", default_codes)[:, None] == CODES
        # GO allows only IPI for protein binding, and IEP only for a process.
        self.is_allowed = np.where(is_binding[:, None], self.is_default, True)
        self.is_allowed[terms.aspects != "BP", CODES.index("IEP")] = False
        # The rows by term and code: without each fold of the papers, and last with all papers.
        has_code = rows.direct_evidence[:, None] == CODES
        self.counts = np.zeros((FOLD_COUNT + 1, *self.is_default.shape), np.float32)
        for fold, counts in enumerate(self.counts):
            is_visible = (_find_folds(rows.paper) != fold) | (rows.paper == NO_PAPER)
            np.add.at(counts, rows.term[is_visible], has_code[is_visible])

    def compute_priors(self, batch: GeneBatch, candidates: Candidates) -> Floats:
        """Return the smoothed fraction of each of CODES among the rows of each candidate's term."""
        folds = _find_folds(batch.paper_rows[candidates.paper])
        counts = self.counts[folds, candidates.term] + self.is_default[candidates.term]
        return np.asarray(counts / counts.sum(axis=1, keepdims=True))

    def extract_features(
        self, batch: GeneBatch, candidates: Candidates, sentences: Sequence[str]
    ) -> Features:
        """`sentences` has the supporting sentence of each candidate."""
        priors = self.compute_priors(batch, candidates)
        return {
            "aspect": self.aspects[candidates.term],
            "species": np.array(
                [batch.genes[i].features["species"] for i in candidates.named_gene]
            ),
            **dict(zip(CODES, priors.T, strict=True)),
            **{name: counts[candidates.paper] for name, counts in batch.cue_counts.items()},
            **{f"sentence_{name}": counts for name, counts in count_cues(sentences).items()},
        }

    def select_codes(self, probabilities: Floats, terms: Indices) -> list[str]:
        return [CODES[index] for index in (probabilities * self.is_allowed[terms]).argmax(axis=1)]


def _find_folds(paper_rows: Indices) -> Indices:
    return np.where(paper_rows == NO_PAPER, FOLD_COUNT, paper_rows % FOLD_COUNT)
