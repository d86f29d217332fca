-- Selects $run_ids if any are given. Otherwise selects by $keep and $before, except runs that views depend on.
WITH ranked_run AS (
    SELECT *, row_number() OVER (PARTITION BY kind, parameters ORDER BY run_id DESC) AS recency_rank
    FROM run
    WHERE status = 'completed' AND list_contains($kinds, kind)
),
referenced_run AS (
    SELECT run_id FROM suggesting_run
    UNION SELECT run_id FROM tuned_setting
    UNION SELECT max(run_id) FROM tuned_exponent WHERE experiment IS NULL GROUP BY species
)
SELECT run_id, kind, finished_at
FROM ranked_run
WHERE CASE
    WHEN len($run_ids::VARCHAR[]) > 0 THEN list_contains($run_ids::VARCHAR[], run_id::VARCHAR)
    ELSE recency_rank > coalesce($keep::BIGINT, 1)
        AND coalesce(finished_at < $before::DATE, true)
        AND run_id NOT IN (FROM referenced_run)
END
ORDER BY run_id;
