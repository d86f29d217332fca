"""The default method: gradient-boosted trees over many kinds of evidence."""
