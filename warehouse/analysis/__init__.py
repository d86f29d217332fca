"""Enrichment and similarity of genes."""
