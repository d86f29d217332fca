"""Gene methods: arrays in, scores out."""
