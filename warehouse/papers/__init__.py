"""Suggests GO terms for papers, and benchmarks the methods with GOTA's experiments."""
