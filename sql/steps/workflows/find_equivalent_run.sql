-- Returns $run_id if it is the workflow's latest run and its message equals $message. Returns no row if a later run failed.
SELECT run_id
FROM run AS candidate
WHERE run_id = $run_id
    AND message IS NOT DISTINCT FROM $message
    AND run_id = (SELECT max(run_id) FROM run WHERE kind = 'refresh' AND (parameters ->> 'name') = (candidate.parameters ->> 'name'));
