SELECT * EXCLUDE (aspect, k)
FROM paper_benchmark
WHERE run_id = $run_id AND experiment = $experiment AND aspect = 'all' AND k = 10
ORDER BY
    subset, knowledge_base = 'all', list_position($methods, method),
    list_position(['PM', 'T+A', 'T'], level);
