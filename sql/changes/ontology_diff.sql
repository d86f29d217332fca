CREATE MACRO ontology_diff(old, new) AS TABLE
WITH term_pair AS MATERIALIZED (
    SELECT
        term_id,
        coalesce(new_term.name, old_term.name) AS name,
        coalesce(new_term.aspect, old_term.aspect) AS aspect,
        coalesce(NOT old_term.is_obsolete, false) AS was_live,
        coalesce(NOT new_term.is_obsolete, false) AS is_live,
        old_term.name AS old_name,
        old_term.aspect AS old_aspect,
        old_term.definition AS old_definition,
        new_term.definition
    FROM term_at(old) AS old_term
    FULL JOIN term_at(new) AS new_term USING (term_id)
),
new_resolution AS (
    SELECT
        written_term_id AS term_id, min(resolution) AS resolution,
        string_agg(term_id, ', ' ORDER BY term_id) AS successors
    FROM history.term_resolution
    WHERE release_id = release_at(new)
    GROUP BY written_term_id
),
edge AS (
    SELECT
        term_id, relation || ' ' || target_id AS detail,
        bool_or(release_id = release_at(old)) AS is_in_old,
        bool_or(release_id = release_at(new)) AS is_in_new
    FROM history.term_relation
    WHERE release_id = release_at(old) OR release_id = release_at(new)
    GROUP BY ALL
),
change AS (
    SELECT term_id, 'term added' AS change, NULL::VARCHAR AS detail FROM term_pair WHERE is_live AND NOT was_live
    UNION ALL
    SELECT
        term_id,
        CASE resolution WHEN 'merged' THEN 'term merged' WHEN 'replaced' THEN 'term replaced'
            WHEN 'obsolete' THEN 'term obsolete' ELSE 'term removed' END,
        successors
    FROM term_pair LEFT JOIN new_resolution USING (term_id)
    WHERE was_live AND NOT is_live
    UNION ALL
    SELECT term_id, 'renamed', old_name FROM term_pair WHERE was_live AND is_live AND name != old_name
    UNION ALL
    SELECT term_id, 'aspect changed', old_aspect FROM term_pair WHERE was_live AND is_live AND aspect != old_aspect
    UNION ALL
    SELECT term_id, 'redefined', old_definition
    FROM term_pair
    WHERE was_live AND is_live AND definition IS DISTINCT FROM old_definition
    UNION ALL
    -- The edges of an added or removed term are omitted, because the term's row implies them.
    SELECT term_id, CASE WHEN is_in_new THEN 'edge added' ELSE 'edge removed' END, detail
    FROM edge JOIN term_pair USING (term_id)
    WHERE is_in_old != is_in_new AND was_live AND is_live
)
SELECT term_id, name, aspect, change, detail FROM change JOIN term_pair USING (term_id);

COMMENT ON MACRO TABLE ontology_diff IS
    'One row per change to a term between two releases, or the releases of two snapshots. detail contains its successors, its old name, aspect or definition, or the edge.';
