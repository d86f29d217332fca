"""Counts the words by which a text shows its kind of experiment."""

import re
from collections.abc import Sequence

import numpy as np

from gowh.warehouse.kernels.arrays import Floats

CUE_PATTERNS = {
    name: re.compile(pattern)
    for name, pattern in {
        "mutant": r"mutant|mutation|knock-?out|null|deficien|loss.of|lacking|deletion|allele",
        "knockdown": r"knock.?down|rnai|sirna|shrna|silenc|deplet|morpholino",
        "overexpression": r"over-?express|ectopic|transgenic",
        "assay": r"in vitro|purifi|recombinant|reconstitut|kinetic|crystal|assay",
        "imaging": r"localiz|localis|gfp|fluoresc|microscop",
        "interaction": r"interact|two-hybrid|immunoprecip|pull-?down|complex",
        "genetic": r"double.mutant|triple|redundan|epista|suppressor|complement|rescue",
        "expression": r"induced by|up-?regulated|transcripts?\b|mrna|expression pattern",
    }.items()
}


def count_cues(texts: Sequence[str]) -> dict[str, Floats]:
    """Return, for each of CUE_PATTERNS, its number of matches in each of `texts`."""
    unique_texts, indices = np.unique(np.array(texts, object), return_inverse=True)
    lower_texts = [text.lower() for text in unique_texts]
    return {
        f"{name}_cues": np.array([len(pattern.findall(text)) for text in lower_texts], np.float32)[
            indices
        ]
        for name, pattern in CUE_PATTERNS.items()
    }
