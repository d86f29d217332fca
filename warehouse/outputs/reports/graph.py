"""Lays out a GO subgraph from left to right, with one row per leaf, so that labels keep their size.

The layout follows a spanning tree; the other parents of a term get secondary edges. A term
without a status is omitted unless the tree branches at it.
"""

import math
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

BOX_WIDTH, COLUMN_GAP, ROW_GAP, MARGIN = 168, 26, 7, 6
MAX_COLUMNS, MAX_LEAVES_PER_PAGE = 6, 22
LINE_HEIGHT, LINE_LENGTH, PADDING = 13, 26, 5


@dataclass
class Node:
    """A term. `status` is None if it is only an ancestor. `ancestor_ids` excludes `term_id`."""

    term_id: str
    name: str
    status: str | None
    parent_ids: list[str]
    ancestor_ids: list[str]
    x: float = 0
    y: float = 0

    @property
    def lines(self) -> list[str]:
        return textwrap.wrap(self.name, LINE_LENGTH, max_lines=6, placeholder="…")

    @property
    def depth(self) -> int:
        """The index of the box's column."""
        return int(self.x // (BOX_WIDTH + COLUMN_GAP))

    @property
    def height(self) -> int:
        """The height of the box, including a line for `term_id`."""
        return (len(self.lines) + 1) * LINE_HEIGHT + 2 * PADDING


Children = dict[str | None, list[Node]]


class Edge(NamedTuple):
    parent: Node
    child: Node
    is_tree_edge: bool


class GraphLayout(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]
    width: float
    height: float
    box_width: int = BOX_WIDTH
    line_height: int = LINE_HEIGHT


def lay_out_graph(terms: list[dict[str, Any]]) -> list[GraphLayout]:
    """Lay out the `terms` of one aspect that have a status, with one layout per printed page.

    `terms` must include all their ancestors.
    """
    children = _build_spanning_tree({term["term_id"]: Node(**term) for term in terms})
    paths = [
        path
        for root in children[None]
        for path in _iterate_leaf_paths(root, children, MAX_COLUMNS - 1)
    ]
    page_size = math.ceil(len(paths) / math.ceil(len(paths) / MAX_LEAVES_PER_PAGE))
    return [
        _lay_out_paths(paths[start : start + page_size])
        for start in range(0, len(paths), page_size)
    ]


def _iterate_leaf_paths(node: Node, children: Children, column_count: int) -> Iterator[list[Node]]:
    """Yield the path from `node` to each of its leaves."""
    branches = list(_iterate_visible_children(node.term_id, children, column_count))
    if not branches:
        yield [node]
    for child in branches:
        yield from (
            [node, *path] for path in _iterate_leaf_paths(child, children, column_count - 1)
        )


def _lay_out_paths(paths: list[list[Node]]) -> GraphLayout:
    """Assign each path a row, at the smallest y that is free in all columns that it adds to."""
    positioned_nodes: dict[str, Node] = {}
    edges: list[Edge] = []
    next_y = defaultdict[int, float](lambda: MARGIN)
    for path in paths:
        new_nodes = [
            (column, node)
            for column, node in enumerate(path)
            if node.term_id not in positioned_nodes
        ]
        y = max(next_y[column] for column, _ in new_nodes)
        for column, node in new_nodes:
            box = positioned_nodes[node.term_id] = replace(
                node, x=MARGIN + column * (BOX_WIDTH + COLUMN_GAP), y=y
            )
            next_y[column] = y + box.height + ROW_GAP
            if column:
                edges.append(
                    Edge(positioned_nodes[path[column - 1].term_id], box, is_tree_edge=True)
                )
                # The parent's edge extends to this row, so the next parent must start below it.
                next_y[column - 1] = max(next_y[column - 1], y + LINE_HEIGHT + ROW_GAP)
    nodes = list(positioned_nodes.values())
    width = max(node.x for node in nodes) + BOX_WIDTH + MARGIN
    return GraphLayout(
        nodes, [*_iterate_secondary_edges(nodes, edges), *edges], width, max(next_y.values())
    )


def _build_spanning_tree(nodes: dict[str, Node]) -> Children:
    """Attach each node to the parent with the most ancestors, itself included, with a status."""

    def count_ancestors_with_status(term_id: str) -> int:
        return sum(
            bool(nodes[ancestor_id].status)
            for ancestor_id in (term_id, *nodes[term_id].ancestor_ids)
        )

    descendant_counts = defaultdict[str, int](int)
    for node in nodes.values():
        for term_id in node.ancestor_ids if node.status else ():
            descendant_counts[term_id] += 1
    children = defaultdict[str | None, list[Node]](list)
    for node in sorted(nodes.values(), key=lambda node: node.name):
        parent = max(
            node.parent_ids,
            key=lambda parent_id: (
                count_ancestors_with_status(parent_id),
                descendant_counts[parent_id],
                parent_id,
            ),
            default=None,
        )
        children[parent].append(node)
    return children


def _iterate_branches(term_id: str, children: Children) -> Iterator[Node]:
    """Yield the nearest descendants of `term_id` that have a status or several branches."""
    for child in children[term_id]:
        branches = list(_iterate_branches(child.term_id, children))
        yield from [child] if child.status or len(branches) > 1 else branches


def _iterate_visible_children(
    term_id: str, children: Children, column_count: int
) -> Iterator[Node]:
    """Yield the branches, skipping nodes without a status whose depth exceeds `column_count`."""

    def compute_depth(node: Node) -> int:
        return 1 + max(map(compute_depth, _iterate_branches(node.term_id, children)), default=0)

    for child in _iterate_branches(term_id, children):
        is_visible = child.status or compute_depth(child) <= column_count
        yield from (
            [child]
            if is_visible
            else _iterate_visible_children(child.term_id, children, column_count)
        )


def _iterate_secondary_edges(nodes: list[Node], tree_edges: list[Edge]) -> Iterator[Edge]:
    """Yield the edges from each node's nearest ancestors in `nodes`, other than `tree_edges`."""
    nodes_by_id = {node.term_id: node for node in nodes}
    tree_parent_ids = {edge.child.term_id: edge.parent.term_id for edge in tree_edges}
    for node in nodes:
        ancestor_ids = nodes_by_id.keys() & node.ancestor_ids
        nearest_ids = ancestor_ids.difference(
            *(nodes_by_id[term_id].ancestor_ids for term_id in ancestor_ids)
        )
        for term_id in sorted(nearest_ids - {tree_parent_ids.get(node.term_id)}):
            yield Edge(nodes_by_id[term_id], node, is_tree_edge=False)
