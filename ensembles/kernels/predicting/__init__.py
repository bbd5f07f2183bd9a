"""Read fitted trees: where rows go, and what the nodes hold."""
