"""The review pages: the worklist, one paper with its form, and the decisions."""
