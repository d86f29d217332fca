-- Counts the rows of $table that only run $old has, and those that only run $new has.
SELECT coalesce(sum(greatest(old_count - new_count, 0)), 0), coalesce(sum(greatest(new_count - old_count, 0)), 0)
FROM (
    SELECT count(*) FILTER (run_id = $old) AS old_count, count(*) FILTER (run_id = $new) AS new_count
    FROM (
        SELECT run_id, struct_pack(*COLUMNS(* EXCLUDE run_id)) AS content
        FROM query_table($table::VARCHAR)
        WHERE run_id IN ($old, $new)
    )
    GROUP BY content
);
