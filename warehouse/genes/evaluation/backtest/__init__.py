"""The backtest: predicts from an old snapshot, and evaluates against a newer one."""
