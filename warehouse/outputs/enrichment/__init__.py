"""The command `enrich`, with its figures and its report."""
