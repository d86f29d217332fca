CREATE VIEW term_disjoint AS
WITH asserted_pair AS (
    SELECT term_id, target_id FROM term_relation WHERE relation = 'disjoint_from'
),
symmetric_pair AS (
    FROM asserted_pair UNION SELECT target_id, term_id FROM asserted_pair
)
SELECT symmetric_pair.term_id, symmetric_pair.target_id, min(term_path.distance + target_path.distance) AS path_length
FROM symmetric_pair
JOIN term_ancestor AS term_path ON term_path.term_id = symmetric_pair.term_id
JOIN term_ancestor AS target_path
    ON target_path.term_id = symmetric_pair.target_id AND target_path.ancestor_id = term_path.ancestor_id
WHERE symmetric_pair.term_id != symmetric_pair.target_id
GROUP BY ALL;

COMMENT ON VIEW term_disjoint IS
    'One row per ordered pair of terms of one aspect that are declared disjoint. go-basic declares none.';
COMMENT ON COLUMN term_disjoint.path_length IS
    'Number of edges on the shortest path between the two terms through a common ancestor.';
