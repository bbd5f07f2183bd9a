"""Shapley values: one prediction shared out among the features."""
