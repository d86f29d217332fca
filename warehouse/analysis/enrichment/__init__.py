"""Tests gene lists and rankings for enriched terms."""
