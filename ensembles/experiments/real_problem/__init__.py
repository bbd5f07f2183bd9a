"""Experiments of the chapter on a real problem."""
