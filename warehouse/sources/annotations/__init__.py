"""Reads annotations: each format is a mapping onto the 17 columns of GAF."""
