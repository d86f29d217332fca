-- Describes the unresolved rows of the snapshots $names, which share a release, and finds the loaded release that
-- has the minimum count of unresolved rows.
WITH selected_snapshot AS (
    SELECT snapshot_id, release_id, taken_on, format FROM history.snapshot WHERE list_contains($names, name)
),
term_usage AS (
    SELECT release_id, written_term_id, count(*) AS row_count, max(annotated_on) AS newest_row_on
    FROM history.annotation
    JOIN selected_snapshot USING (snapshot_id)
    GROUP BY ALL
),
term_status AS (
    SELECT release_id, written_term_id, bool_or(resolution != 'obsolete') AS is_resolved
    FROM history.term_resolution
    SEMI JOIN term_usage USING (written_term_id)
    GROUP BY ALL
),
best_release AS (
    SELECT name, (SELECT sum(row_count) FROM term_usage) - sum(row_count) AS unresolved_count
    FROM release
    JOIN term_status USING (release_id)
    JOIN term_usage USING (written_term_id)
    WHERE is_resolved AND NOT is_partial
    GROUP BY name, released_on
    ORDER BY unresolved_count, released_on DESC NULLS LAST, name
    LIMIT 1
)
SELECT
    coalesce(sum(row_count) FILTER (NOT is_resolved), 0) AS obsolete_count,
    coalesce(sum(row_count) FILTER (is_resolved IS NULL), 0) AS unknown_count,
    (SELECT max(released_on) FROM release SEMI JOIN selected_snapshot USING (release_id)) AS released_on,
    -- An undated table takes its modification date, which says nothing about its GO ids.
    (SELECT max(taken_on) FROM selected_snapshot WHERE NOT regexp_matches(format, '^(GAF|GPAD)')) AS table_taken_on,
    max(newest_row_on) AS newest_row_on,
    (SELECT name FROM best_release) AS best_release,
    (SELECT unresolved_count FROM best_release) AS best_unresolved_count
FROM term_usage
LEFT JOIN term_status USING (release_id, written_term_id);
