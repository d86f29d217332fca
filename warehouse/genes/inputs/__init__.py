"""Loads snapshots as the matrices and inputs that gene methods receive."""
