SELECT
    name, array_to_string(species, ', ') AS species, folder, array_to_string(methods, ', ') AS methods,
    evidence, papers, cron,
    nullif(array_to_string(map_keys(reports) || map_keys(exports), ', '), '') AS writes,
    latest.run_id, latest.status, latest.finished_at, latest.message
FROM workflow
LEFT JOIN (
    SELECT parameters ->> 'name' AS name, run_id, status, finished_at, message
    FROM run
    WHERE kind = 'refresh'
    QUALIFY row_number() OVER (PARTITION BY parameters ->> 'name' ORDER BY run_id DESC) = 1
) AS latest USING (name)
ORDER BY name;
