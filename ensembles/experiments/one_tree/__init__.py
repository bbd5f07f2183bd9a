"""Experiments of the chapter on a single tree."""
