-- The terms that have, or have replaced, the ids $term_ids.
SELECT name, term.term_id, term.aspect, nullif(written_term_id, term.term_id) AS matched_as, nullif(is_obsolete, false) AS is_obsolete
FROM (SELECT DISTINCT go_id(unnest($term_ids::VARCHAR[])) AS written_term_id)
JOIN term_resolution USING (written_term_id)
JOIN term ON term.term_id = coalesce(term_resolution.term_id, written_term_id)
ORDER BY written_term_id, term.term_id;
