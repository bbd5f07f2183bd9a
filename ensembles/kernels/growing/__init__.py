"""Grow trees: `grow` visits the nodes, and `search` finds the split of each."""
