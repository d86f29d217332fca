-- Stores the repaired and unresolved row counts of the snapshots $names, each under its release.
-- Returns the largest snapshot, its release, and the total unresolved and overall row counts.
UPDATE history.snapshot
SET repaired = counts.repaired, unresolved = counts.unresolved
FROM (
    WITH selected_snapshot AS (
        SELECT snapshot_id, release_id FROM history.snapshot WHERE list_contains($names, name)
    ),
    term_usage AS (
        SELECT snapshot_id, written_term_id, count(*) AS row_count
        FROM history.annotation
        SEMI JOIN selected_snapshot USING (snapshot_id)
        GROUP BY ALL
    ),
    term_status AS (
        SELECT DISTINCT
            release_id, written_term_id, resolution != 'obsolete' AS is_resolved,
            resolution = 'current' AS is_current
        FROM history.term_resolution
        SEMI JOIN selected_snapshot USING (release_id)
    )
    SELECT
        snapshot_id,
        coalesce(sum(row_count) FILTER (is_resolved AND NOT is_current), 0) AS repaired,
        coalesce(sum(row_count) FILTER (is_resolved IS NOT true), 0) AS unresolved
    FROM term_usage
    JOIN selected_snapshot USING (snapshot_id)
    LEFT JOIN term_status USING (release_id, written_term_id)
    GROUP BY ALL
) AS counts
WHERE counts.snapshot_id = history.snapshot.snapshot_id;

SELECT arg_max(name, row_count), arg_max(release, row_count), sum(unresolved), sum(row_count)
FROM holding
WHERE list_contains($names, name);
