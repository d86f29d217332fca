-- Stores the current term that each id of release $release_id resolves to.
INSERT INTO history.term_resolution
WITH RECURSIVE
release_term AS (
    SELECT term_id, aspect, is_obsolete FROM history.term WHERE release_id = $release_id
),
current_term AS (
    SELECT term_id, aspect FROM release_term WHERE NOT is_obsolete
),
successor_edge AS (
    SELECT term_id, successor_id, succession
    FROM history.term_successor
    ANTI JOIN current_term USING (term_id)
    WHERE release_id = $release_id AND succession != 'consider'
),
retired_term AS (
    SELECT term_id AS written_term_id FROM release_term WHERE is_obsolete UNION SELECT term_id FROM successor_edge
),
-- UNION removes duplicates, which terminates a cyclic chain.
chain (written_term_id, term_id, is_replaced) AS (
    SELECT written_term_id, written_term_id, false FROM retired_term
    UNION
    SELECT written_term_id, successor_id, is_replaced OR succession = 'replaced_by'
    FROM chain
    JOIN successor_edge USING (term_id)
),
resolved_term AS (
    SELECT written_term_id, term_id, aspect, bool_and(is_replaced) AS is_replaced
    FROM chain
    JOIN current_term USING (term_id)
    GROUP BY ALL
)
SELECT $release_id, term_id, term_id, aspect, 'current' FROM current_term
UNION ALL
SELECT
    $release_id,
    written_term_id,
    term_id,
    aspect,
    CASE WHEN term_id IS NULL THEN 'obsolete' WHEN is_replaced THEN 'replaced' ELSE 'merged' END
FROM retired_term
LEFT JOIN resolved_term USING (written_term_id);
