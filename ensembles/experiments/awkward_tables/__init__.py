"""Experiments of the chapter on awkward tables."""
