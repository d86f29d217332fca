-- is_best marks the highest value among the rows with the largest paper_count.
WITH run_metric AS (
    SELECT * REPLACE (
        if(k = 1, 'ip_1', metric) AS metric, unnest(if(k = 1, [10, 20], [k])) AS k
    )
    FROM metric
    WHERE run_id = $run_id
)
SELECT
    experiment, subset, aspect, k, method, level, knowledge_base, paper_count, metric, value, p_value,
    rank() OVER (
        PARTITION BY experiment, subset, aspect, k, metric ORDER BY paper_count DESC, value DESC
    ) = 1 AS is_best
FROM run_metric
ORDER BY
    list_position($experiments, experiment), subset, k, list_position(['all', 'BP', 'MF', 'CC'], aspect),
    knowledge_base = 'all', list_position($methods, method), list_position(['PM', 'T+A', 'T'], level),
    list_position(['ip_1', 'ir', 'ip', 'hf_max', 'hf', 'hr', 'hp', 'mrr', 'recall', 'hit_rate'], metric);
