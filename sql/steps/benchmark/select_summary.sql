SELECT
    run_id, aspect, missing, method,
    macro_f1, avg_roc, one_minus_rank_loss, fmax, raccuracy, coverage
FROM (SELECT run_id, aspect, missing, method, metric, mean FROM benchmark_result WHERE run_id = $run_id)
PIVOT (
    first(mean)
    FOR metric IN ('macro_f1', 'avg_roc', 'one_minus_rank_loss', 'fmax', 'raccuracy', 'coverage')
)
ORDER BY list_position(['BP', 'MF', 'CC'], aspect), missing, list_position($methods, method);
