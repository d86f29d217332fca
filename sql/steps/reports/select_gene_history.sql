-- One row per term of snapshot_term, and snapshot that added or removed it.
WITH previous_term AS (
    SELECT position + 1 AS position, term_id, is_negated FROM snapshot_term
),
term_event AS (
    SELECT *, 'added' AS change FROM (FROM snapshot_term WHERE position > 1 EXCEPT FROM previous_term)
    UNION ALL
    SELECT *, 'removed' FROM (FROM previous_term EXCEPT FROM snapshot_term)
),
implied_term AS (
    SELECT ancestor_id AS term_id, false AS is_negated, arg_min(name, (distance, term_id)) AS descendant_name
    FROM gene_annotation
    JOIN term_ancestor USING (term_id)
    WHERE status = 'known' AND evidence != 'ND' AND distance > 0
    GROUP BY ancestor_id
)
SELECT
    snapshot, change, if(is_negated, 'NOT', NULL) AS qualifier, name, term_id, aspect,
    CASE
        WHEN is_obsolete IS NOT false THEN 'obsolete term'
        WHEN is_annotated THEN 'annotated'
        WHEN descendant_name IS NOT NULL THEN 'still implied'
        ELSE 'absent'
    END AS today,
    if(today = 'still implied', descendant_name, NULL) AS implied_by
FROM term_event
JOIN series_snapshot USING (position)
LEFT JOIN term USING (term_id)
LEFT JOIN (SELECT DISTINCT term_id, is_negated, true AS is_annotated FROM gene_annotation WHERE evidence != 'ND') USING (term_id, is_negated)
LEFT JOIN implied_term USING (term_id, is_negated)
ORDER BY position DESC, change DESC, list_position(['BP', 'MF', 'CC'], aspect), lower(name), term_id, is_negated;
