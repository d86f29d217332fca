-- The main metrics of $run_id. For a scored file, also those of its backtest.
SELECT
    run_id, aspect, method, gene_count,
    any_value(value) FILTER (metric = 'f_micro_w') AS f_micro_w,
    any_value(low) FILTER (metric = 'f_micro_w') AS low,
    any_value(high) FILTER (metric = 'f_micro_w') AS high,
    any_value(value) FILTER (metric = 'fmax') AS fmax,
    any_value(value) FILTER (metric = 'smin') AS smin,
    any_value(value) FILTER (metric = 'precision_at_10') AS p_at_10,
    any_value(value) FILTER (metric = 'novel_precision_at_10') AS novel_p_at_10,
    baseline, difference, difference_low, difference_high, shortlist, novel_shortlist
FROM backtest_result
LEFT JOIN (
    SELECT
        run_id, method, aspect,
        any_value(value) FILTER (metric = 'shortlist_precision') AS shortlist,
        any_value(value) FILTER (metric = 'novel_shortlist_precision') AS novel_shortlist
    FROM backtest_result
    GROUP BY ALL
) USING (run_id, method, aspect)
LEFT JOIN backtest_difference USING (run_id, method, aspect, subset)
WHERE subset = 'partial' AND run_id IN (SELECT unnest([run_id, backtest_run_id]) FROM backtest WHERE run_id = $run_id)
GROUP BY run_id, aspect, method, gene_count, baseline, difference, difference_low, difference_high, shortlist, novel_shortlist
ORDER BY run_id DESC, list_position(['BP', 'MF', 'CC'], aspect), f_micro_w DESC, method;
