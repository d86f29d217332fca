FROM benchmark_hidden WHERE run_id = $run_id ORDER BY missing;
