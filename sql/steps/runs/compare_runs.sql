-- The summary of a rerun: the inputs that differ between the runs $old and $new, and the given row counts.
WITH input_difference AS (
    SELECT string_agg(name, ', ' ORDER BY name) FILTER (run_id = $old) AS old_names,
        string_agg(name, ', ' ORDER BY name) FILTER (run_id = $new) AS new_names
    FROM (
        FROM run_input WHERE run_id IN ($old, $new) AND $old != $new
        QUALIFY count(DISTINCT run_id) OVER (PARTITION BY sha256) = 1
    )
),
old_run AS (
    -- A failed, pruned or withdrawn run has no rows to compare.
    SELECT *, status = 'completed' AND $has_results AS has_rows FROM run WHERE run_id = $old
)
SELECT
    $new::INTEGER AS run_id,
    $old::INTEGER AS earlier_run_id,
    kind,
    CASE WHEN status != 'failed' THEN old_names IS NULL AND new_names IS NULL END AS same_inputs,
    CASE WHEN has_rows THEN $removed_count + $added_count = 0 END AS same_rows,
    package_version = (SELECT package_version FROM run WHERE run_id = $new) AS same_version,
    CASE WHEN has_rows THEN $removed_count::BIGINT END AS rows_gone,
    CASE WHEN has_rows THEN $added_count::BIGINT END AS rows_new,
    old_names AS inputs_gone,
    CASE WHEN status != 'failed' THEN new_names END AS inputs_new
FROM old_run, input_difference;
