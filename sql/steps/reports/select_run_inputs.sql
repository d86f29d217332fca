SELECT kind, name, file, sha256
FROM run_input LEFT JOIN loaded_file USING (kind, name, sha256)
WHERE run_id = $run_id
ORDER BY ALL;
