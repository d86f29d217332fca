CREATE VIEW benchmark_result AS
WITH best_by_metric AS (
    SELECT run_id, aspect, missing, metric, method AS best_method
    FROM metric
    WHERE missing IS NOT NULL
    GROUP BY run_id, aspect, missing, metric, method
    QUALIFY row_number() OVER (
        PARTITION BY run_id, aspect, missing, metric
        ORDER BY CASE metric WHEN 'coverage' THEN avg(value) ELSE -avg(value) END, method
    ) = 1
),
comparison AS (
    SELECT
        method_metric.run_id, method_metric.aspect, method_metric.missing, method_metric.metric, method_metric.method,
        avg(method_metric.value) AS mean,
        stddev_samp(method_metric.value) AS sd,
        count(method_metric.value) AS repeat_count,
        avg(method_metric.value - best_metric.value) AS mean_difference,
        stddev_samp(method_metric.value - best_metric.value) AS difference_sd
    FROM metric AS method_metric
    JOIN best_by_metric USING (run_id, aspect, missing, metric)
    -- All methods use the same splits, so the test is paired.
    JOIN metric AS best_metric USING (run_id, aspect, missing, metric, repeat)
    WHERE best_metric.method = best_by_metric.best_method
    GROUP BY ALL
),
test_result AS (
    SELECT
        *,
        CASE
            WHEN difference_sd = 0 THEN (mean_difference = 0)::DOUBLE
            ELSE t_test_p(mean_difference / difference_sd * sqrt(repeat_count), repeat_count - 1)
        END AS p_value
    FROM comparison
)
SELECT
    run_id, aspect, missing, metric, method, mean, sd, repeat_count,
    mean_difference = 0 AS is_best,
    p_value,
    mean_difference = 0 OR p_value >= 0.05 AS is_comparable
FROM test_result;

COMMENT ON VIEW benchmark_result IS
    'One row per gene benchmark, aspect, m, metric and method: a cell of the paper''s tables.';
COMMENT ON COLUMN benchmark_result.mean IS 'Mean over the repeats.';
COMMENT ON COLUMN benchmark_result.sd IS 'Sample standard deviation over the repeats.';
COMMENT ON COLUMN benchmark_result.repeat_count IS 'Number of repeats.';
COMMENT ON COLUMN benchmark_result.is_best IS
    'Whether no method has a better mean. For coverage, lower is better.';
COMMENT ON COLUMN benchmark_result.p_value IS
    'Two-sided paired t-test against the best method; NULL with one repeat.';
COMMENT ON COLUMN benchmark_result.is_comparable IS
    'Whether it is the best or not significantly worse at 95%: shown in bold in the paper.';
