"""Predicts the species of a paper, and the terms that do not apply to it."""
