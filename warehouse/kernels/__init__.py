"""Numerical functions on arrays, with no database access and no I/O."""
