SELECT run_id, method, snapshot, release, aspect, gene_count, term_count, prediction_count, score_kind
FROM run_scope
WHERE run_id = $run_id
ORDER BY snapshot, method, list_position(['BP', 'MF', 'CC'], aspect);
