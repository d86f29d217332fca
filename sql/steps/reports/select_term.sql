-- A merged $term_id resolves to the term that it was merged into.
WITH present_term AS MATERIALIZED (
    FROM term
    WHERE term_id IN (
        SELECT $term_id UNION SELECT term_id FROM term_resolution WHERE written_term_id = $term_id AND resolution = 'merged'
    )
    ORDER BY term_id = $term_id
    LIMIT 1
)
SELECT
    *,
    (SELECT list(synonym ORDER BY synonym) FROM term_synonym SEMI JOIN present_term USING (term_id)) AS synonyms,
    (
        SELECT list({'succession': succession, 'term_id': successor_id, 'name': term.name} ORDER BY successor_id)
        FROM (FROM term_successor SEMI JOIN present_term USING (term_id))
        LEFT JOIN term ON term.term_id = successor_id
    ) AS successors
FROM present_term;
