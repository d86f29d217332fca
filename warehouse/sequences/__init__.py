"""Searches the loaded protein sequences for homologues."""

from gowh.warehouse.sequences.search import search_homologues

__all__ = ["search_homologues"]
