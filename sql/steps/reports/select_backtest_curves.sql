SELECT chart, aspect, method, list(x ORDER BY position) AS x, list(y ORDER BY position) AS y
FROM (
    SELECT 'curves' AS chart, run_id, aspect, method, threshold AS position, recall AS x, precision AS y
    FROM backtest_curve WHERE recall > 0
    UNION ALL
    SELECT 'calibration', run_id, aspect, method, band, mean_score, hit_rate
    FROM backtest_calibration WHERE prediction_count >= $min_prediction_count
)
WHERE run_id IN (SELECT unnest($run_ids::INTEGER[]))
GROUP BY chart, aspect, method
ORDER BY list_position(['BP', 'MF', 'CC'], aspect), method;
