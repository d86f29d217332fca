-- The snapshots and runs that are the inputs of a gene's page.
WITH series AS (
    FROM snapshot SEMI JOIN history.present_series USING (taxon_id, id_space) WHERE taxon_id = $taxon_id
),
runs AS (
    FROM run WHERE run_id IN (SELECT run_id FROM suggesting_run WHERE taxon_id = $taxon_id)
)
SELECT
    min(taken_on) AS first_on,
    max(taken_on) FILTER (is_present) AS present_on,
    count(*) AS snapshot_count,
    (SELECT list({'run_id': run_id, 'parameters': parameters::VARCHAR}) FROM runs) AS runs,
    list(name)
        || (SELECT list(name) FROM release WHERE is_present)
        || (SELECT coalesce(list(release), []) FROM run_scope SEMI JOIN runs USING (run_id)) AS inputs
FROM series;
