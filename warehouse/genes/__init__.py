"""Gene methods, their inputs, the prediction job and its evaluation."""
