SELECT aspect, size_group, better_count, worse_count, list(difference ORDER BY difference DESC) AS differences
FROM auc_difference
JOIN auc_difference_by_size USING (run_id, method, other_method, aspect, missing, size_group)
WHERE run_id = $run_id AND missing = $missing AND [method, other_method] = $methods
GROUP BY ALL
ORDER BY aspect, min(term_size);
