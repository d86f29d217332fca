CREATE VIEW backtest_result AS
SELECT
    run_id, backtest_run_id, old_snapshot, new_snapshot, method, aspect, subset, measurement.gene_count,
    measurement.metric, value, low, high
FROM metric AS measurement
JOIN backtest USING (run_id);

COMMENT ON VIEW backtest_result IS 'One row per backtest or scored file, method, aspect, subset of genes and metric.';
COMMENT ON COLUMN backtest_result.subset IS
    'all genes, or those that gained a term, with partial, limited or no (none) knowledge before.';
COMMENT ON COLUMN backtest_result.value IS 'A fraction; smin is in bits, and lower is better.';

CREATE VIEW backtest_calibration AS
WITH score_band AS (
    SELECT
        run_id, method, aspect, floor(threshold * 10) / 10 AS band,
        prediction_count - lead(prediction_count, 1, 0) OVER ascending_threshold AS prediction_count,
        confirmed_count - lead(confirmed_count, 1, 0) OVER ascending_threshold AS confirmed_count,
        score_sum - lead(score_sum, 1, 0) OVER ascending_threshold AS score_sum
    FROM backtest_curve
    WHERE threshold = 0.01 OR round(threshold * 100) % 10 = 0
    WINDOW ascending_threshold AS (PARTITION BY run_id, method, aspect ORDER BY threshold)
)
SELECT
    score_band.* EXCLUDE score_sum,
    score_sum / prediction_count AS mean_score,
    confirmed_count / prediction_count AS hit_rate,
    1 - (1 - hit_rate) ** (1461 / (new_side.taken_on - old_side.taken_on)) AS four_year_hit_rate
FROM score_band
LEFT JOIN backtest USING (run_id)
LEFT JOIN history.snapshot AS old_side ON old_side.name = old_snapshot
LEFT JOIN history.snapshot AS new_side ON new_side.name = new_snapshot
WHERE prediction_count > 0;

COMMENT ON VIEW backtest_calibration IS
    'One row per run, method, aspect and band of scores from 0.01 up, over all genes that are in both snapshots.';
COMMENT ON COLUMN backtest_calibration.four_year_hit_rate IS
    'hit_rate converted from the years between the snapshots to four years, at a constant rate.';
