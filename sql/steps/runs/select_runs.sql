-- The runs of $kind, newest first, each with the list of its inputs.
SELECT
    run_id, status, message, parameters,
    (SELECT list({'kind': input.kind, 'name': name, 'sha256': sha256}) FROM run_input AS input WHERE input.run_id = run.run_id) AS inputs
FROM run
WHERE kind = $kind
ORDER BY run_id DESC;
