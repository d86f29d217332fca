import random
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from gowh.warehouse.outputs.reports.graph import BOX_WIDTH, MAX_LEAVES_PER_PAGE, lay_out_graph


@given(st.integers(0, 2**32), st.sampled_from([1, 8, 400]))
def test_layout_contains_all_terms_with_status_without_overlap(seed, term_count):
    rng, terms = random.Random(seed), {}
    for index in range(term_count):
        parents = rng.sample(list(terms), min(len(terms), rng.randint(1, 2)))
        terms[str(index)] = {
            "term_id": str(index),
            "name": "word " * rng.randint(1, 30),
            "status": "known" if rng.random() < 0.5 or index == term_count - 1 else None,
            "parent_ids": parents,
            "ancestor_ids": list(
                {
                    ancestor_id
                    for parent in parents
                    for ancestor_id in (parent, *terms[parent]["ancestor_ids"])
                }
            ),
        }
    layouts = lay_out_graph(list(terms.values()))
    layout_term_ids = {node.term_id for layout in layouts for node in layout.nodes}
    assert layout_term_ids >= {key for key, term in terms.items() if term["status"]}
    for layout in layouts:
        assert all(edge.parent.term_id in edge.child.ancestor_ids for edge in layout.edges)
        assert layout.height <= MAX_LEAVES_PER_PAGE * 110
        for first, second in combinations(layout.nodes, 2):
            is_in_other_column = abs(first.x - second.x) > BOX_WIDTH
            assert (
                is_in_other_column
                or first.y + first.height < second.y
                or second.y + second.height < first.y
            )
