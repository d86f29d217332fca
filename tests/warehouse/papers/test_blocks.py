import numpy as np
import pytest
from scipy.linalg import block_diag
from scipy.sparse import csr_array

from gowh.warehouse.papers.methods.learned.blocks import (
    RaggedIndices,
    compute_max_product,
    extract_blocks,
    extract_stacked_blocks,
)

RNG = np.random.default_rng(0)
DENSE = RNG.random((9, 7)) * (RNG.random((9, 7)) < 0.5)
# The blocks overlap in rows and columns, and the second paper has no rows.
ROWS, COLUMNS = [[4, 0, 8], [], [0, 3]], np.array([[6, 1, 2], [0, 1, 2], [2, 5, 6]])
ROW_INDICES = RaggedIndices(np.array([0, 0, 0, 2, 2]), np.array([4, 0, 8, 0, 3]))
EXPECTED_BLOCKS = [DENSE[rows][:, columns] for rows, columns in zip(ROWS, COLUMNS, strict=True)]


def test_extracted_blocks_match_dense_indexing():
    blocks = extract_blocks(csr_array(DENSE), ROW_INDICES, RaggedIndices.from_rows(COLUMNS))
    assert blocks.toarray().tolist() == block_diag(*EXPECTED_BLOCKS).tolist()
    assert (
        extract_stacked_blocks(csr_array(DENSE), ROW_INDICES, COLUMNS).tolist()
        == np.vstack(EXPECTED_BLOCKS).tolist()
    )


@pytest.mark.parametrize("is_transposed", [False, True])
def test_max_product_matches_dense_computation(is_transposed):
    matrix = csr_array(DENSE).T if is_transposed else csr_array(DENSE)
    weights = np.linspace(-2, 1, matrix.shape[1])
    expected = (matrix.toarray() * weights).max(axis=1, initial=0)
    assert compute_max_product(matrix, weights).tolist() == expected.tolist()
