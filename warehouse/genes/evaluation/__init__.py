"""Evaluation of gene methods: the backtest and the masked benchmark."""
