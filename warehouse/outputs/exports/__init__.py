"""Writes rows of the warehouse in file formats that can be read without DuckDB."""
