-- GO never deletes an id, and every current non-root term has a parent. So in a complete release,
-- each term of an earlier release still has a parent, or is merged or obsolete.
CREATE OR REPLACE TEMP TABLE reference_release AS
SELECT checked.release_id, arg_max(candidate.release_id, (candidate.term_count, -candidate.release_id)) AS reference_id
FROM history.release AS checked
JOIN history.release AS candidate
    ON candidate.release_id != checked.release_id
    AND NOT candidate.is_slim
    AND (checked.released_on IS NULL OR candidate.released_on <= checked.released_on)
GROUP BY ALL;

UPDATE history.release
SET is_partial = is_slim
    -- An early release is smaller than a late one, but never five times smaller.
    OR term_count * 5 < (SELECT max(term_count) FROM history.release)
    OR release_id IN (
        WITH term_with_parent AS (
            SELECT DISTINCT release_id, term_id FROM history.term_ancestor WHERE distance = 1
        ),
        covered_term AS (
            FROM term_with_parent
            UNION
            SELECT release_id, written_term_id FROM history.term_resolution WHERE resolution != 'current'
        )
        SELECT reference_release.release_id
        FROM reference_release
        JOIN term_with_parent AS expected ON expected.release_id = reference_release.reference_id
        LEFT JOIN covered_term
            ON covered_term.release_id = reference_release.release_id AND covered_term.term_id = expected.term_id
        GROUP BY ALL
        HAVING avg((covered_term.release_id IS NULL)::INTEGER) > 0.05
    );
