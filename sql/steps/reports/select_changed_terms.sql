SELECT
    name, term_id, aspect, count(*) FILTER (change = 'gained') AS gained,
    count(*) FILTER (change = 'lost') AS lost, mode(cause ORDER BY cause) AS main_cause
FROM pair_change
WHERE is_direct AND change != 'kept'
GROUP BY ALL
ORDER BY gained + lost DESC, term_id;
