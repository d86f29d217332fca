-- Stores a release's transitive closure, and returns the terms that lie on a cycle.

-- The recursion is faster over integers than over term ids.
CREATE OR REPLACE TEMP TABLE node AS
SELECT (row_number() OVER (ORDER BY term_id))::INTEGER AS node, term_id, aspect, is_obsolete
FROM history.term
WHERE release_id = $release_id;

CREATE OR REPLACE TEMP TABLE edge AS
SELECT child.node AS child, parent.node AS parent
FROM history.term_relation AS term_edge
JOIN node AS child ON child.term_id = term_edge.term_id
JOIN node AS parent ON parent.term_id = term_edge.target_id
WHERE term_edge.release_id = $release_id
    AND term_edge.relation IN ('is_a', 'part_of')
    AND NOT (child.is_obsolete OR parent.is_obsolete)
GROUP BY ALL
-- In WHERE, this would let the planner cross join all terms of an aspect first.
HAVING bool_and(child.aspect = parent.aspect);

-- A pair is extended again only when its distance decreases, so this also terminates on a cycle.
CREATE OR REPLACE TEMP TABLE transitive_closure AS
WITH RECURSIVE path (source_node, target_node, distance) USING KEY (source_node, target_node, min(distance)) AS (
    SELECT node, node, 0 FROM node
    UNION
    SELECT source_node, parent, distance + 1 FROM path JOIN edge ON child = target_node
)
FROM path;

INSERT INTO history.term_ancestor
SELECT $release_id, descendant.term_id, ancestor.term_id, distance
FROM transitive_closure
JOIN node AS descendant ON descendant.node = source_node
JOIN node AS ancestor ON ancestor.node = target_node
ORDER BY source_node, target_node;

SELECT DISTINCT term_id
FROM edge
SEMI JOIN transitive_closure ON source_node = parent AND target_node = child
JOIN node ON node = child
ORDER BY term_id;
