FROM benchmark_result
WHERE run_id = $run_id
ORDER BY
    list_position(['BP', 'MF', 'CC'], aspect),
    list_position(['macro_f1', 'avg_roc', 'one_minus_rank_loss', 'fmax', 'raccuracy', 'coverage'], metric),
    missing,
    list_position($methods, method);
