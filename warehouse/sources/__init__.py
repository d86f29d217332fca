"""Readers and downloaders of input files. formats.py is the registry of the formats."""
