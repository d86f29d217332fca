SELECT
    subset, aspect, method, gene_count,
    any_value(value) FILTER (metric = 'f_micro_w') AS f_micro_w,
    any_value(value) FILTER (metric = 'precision_at_10') AS p_at_10,
    any_value(value) FILTER (metric = 'novel_precision_at_10') AS novel_p_at_10
FROM backtest_result
WHERE subset != 'partial' AND run_id IN (SELECT unnest($run_ids::INTEGER[]))
GROUP BY subset, aspect, method, gene_count
ORDER BY list_position(['limited', 'none', 'all'], subset), list_position(['BP', 'MF', 'CC'], aspect), method;
