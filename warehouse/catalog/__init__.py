"""Loads, lists, removes and selects the releases, snapshots and papers of the warehouse."""
