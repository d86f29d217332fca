-- The terms $term_ids and their ancestors, each with the ids of its parents and ancestors.
SELECT
    aspect,
    term_id,
    name,
    coalesce(list(ancestor_id) FILTER (distance = 1), []) AS parent_ids,
    coalesce(list(ancestor_id) FILTER (distance > 0), []) AS ancestor_ids
FROM term_ancestor
JOIN term USING (term_id)
WHERE term_id IN (SELECT ancestor_id FROM term_ancestor WHERE term_id IN (SELECT unnest($term_ids::VARCHAR[])))
GROUP BY aspect, term_id, name
ORDER BY list_position(['BP', 'MF', 'CC'], aspect), term_id;
