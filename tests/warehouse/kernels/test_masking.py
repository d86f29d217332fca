import numpy as np
import pytest
from hypothesis import given
from scipy.sparse import csr_array

from gowh.warehouse.kernels.masking import sample_masking_order
from tests.support.random_ontologies import draw_annotated_dag


@given(draw_annotated_dag())
def test_each_step_masks_a_leaf_and_one_term_remains(annotated_dag):
    known, parents, _ = annotated_dag
    steps = np.zeros(known.shape)
    steps[known] = sample_masking_order(
        csr_array(known), csr_array(parents), np.random.default_rng(0)
    )
    for terms, order in zip(known.copy(), steps, strict=True):
        assert sorted(order[terms]) == list(range(terms.sum()))
        for step in range(1, terms.sum()):
            [masked_term] = np.flatnonzero(order == step)
            assert not parents[terms, masked_term].any()
            terms[masked_term] = False


def test_leaves_are_sampled_uniformly():
    # Terms 1, 2 and 3 are the initial leaves; 1 and 2 are children of 0, and 3 of 4.
    parents = csr_array(([1] * 4, ([1, 2, 4, 3], [0, 0, 0, 4])), shape=(5, 5))
    steps = sample_masking_order(csr_array(np.ones((6000, 5))), parents, np.random.default_rng(0))
    first_step_frequencies = (steps.reshape(-1, 5) == 1).mean(axis=0)
    assert first_step_frequencies == pytest.approx([0, 1 / 3, 1 / 3, 1 / 3, 0], abs=0.02)
