CREATE VIEW backtest_difference AS
WITH best_baseline AS (
    FROM internal.backtest_resample
    WHERE is_baseline
    QUALIFY row_number() OVER (PARTITION BY run_id, aspect, subset ORDER BY value DESC, method) = 1
),
paired AS (
    SELECT
        scored.run_id, scored.method, best.method AS baseline, scored.aspect, scored.subset,
        scored.value - best.value AS difference,
        unnest(scored.resampled_values) - unnest(best.resampled_values) AS resampled_difference
    FROM internal.backtest_resample AS scored
    JOIN backtest USING (run_id)
    JOIN best_baseline AS best
        ON (best.run_id, best.aspect, best.subset, best.gene_count)
            = (backtest.backtest_run_id, scored.aspect, scored.subset, scored.gene_count)
    WHERE scored.method != best.method
)
SELECT
    run_id, method, baseline, aspect, subset, difference,
    quantile_cont(resampled_difference, 0.025) AS difference_low,
    quantile_cont(resampled_difference, 0.975) AS difference_high
FROM paired
GROUP BY run_id, method, baseline, aspect, subset, difference;

COMMENT ON VIEW backtest_difference IS
    'One row per backtest or scored file, method, aspect and subset: the paired bootstrap comparison with the best baseline.';
COMMENT ON COLUMN backtest_difference.baseline IS 'The baseline with the highest f_micro_w in that aspect and subset.';
COMMENT ON COLUMN backtest_difference.subset IS 'Genes that gained a term, with partial, limited or no (none) knowledge before.';
COMMENT ON COLUMN backtest_difference.difference IS 'The f_micro_w of the method minus that of the baseline.';
COMMENT ON COLUMN backtest_difference.difference_low IS 'Lower bound of its 95% interval, from the same resamples for both methods.';
COMMENT ON COLUMN backtest_difference.difference_high IS 'Upper bound of that interval.';
