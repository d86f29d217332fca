CREATE TABLE internal.backtest_resample (
    run_id INTEGER NOT NULL,
    method VARCHAR NOT NULL,
    is_baseline BOOLEAN NOT NULL,
    taxon_id INTEGER NOT NULL,
    aspect VARCHAR NOT NULL,
    subset VARCHAR NOT NULL,
    gene_count INTEGER NOT NULL,
    value DOUBLE NOT NULL,
    resampled_values DOUBLE[] NOT NULL
);
COMMENT ON TABLE internal.backtest_resample IS
    'One row per backtest or scored file, method, aspect and subset: f_micro_w on the genes and on each bootstrap resample.';
COMMENT ON COLUMN internal.backtest_resample.is_baseline IS 'Whether the method was a baseline in that run.';
COMMENT ON COLUMN internal.backtest_resample.resampled_values IS
    'All methods of a backtest use the same resamples, in the same order.';
COMMENT ON COLUMN internal.backtest_resample.value IS 'f_micro_w on the genes themselves.';
