"""Ranks the (paper, gene, term) rows of uncurated papers."""
