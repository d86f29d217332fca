"""Paper methods: arrays in, scores out."""
