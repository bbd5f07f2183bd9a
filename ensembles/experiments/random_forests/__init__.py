"""Experiments of the chapter on random forests."""
