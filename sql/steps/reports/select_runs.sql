SELECT
    run_id, kind, status, finished_at,
    concat_ws(
        ', ', parameters ->> 'name', parameters ->> 'method',
        nullif(array_to_string(parameters ->> '$.methods[*]', ', '), '')
    ) AS methods,
    (SELECT string_agg(name, ', ' ORDER BY name) FROM run_input WHERE run_id = run.run_id AND kind = 'snapshot') AS snapshots,
    message
FROM run
ORDER BY run_id DESC;
