INSERT INTO run
SELECT
    coalesce(max(run_id), 0) + 1, $kind, $status, json_normalize($parameters), $seed,
    $package_version, $started_at, $finished_at, $message
FROM run;

INSERT INTO run_input
SELECT
    (SELECT max(run_id) FROM run),
    unnest($inputs::STRUCT(kind VARCHAR, name VARCHAR, sha256 VARCHAR)[], recursive := true);

SELECT max(run_id) FROM run;
