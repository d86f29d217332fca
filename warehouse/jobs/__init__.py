"""What all jobs share: their registry, execution, checkpoints, methods and rows in `run`."""
