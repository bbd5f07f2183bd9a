"""Experiments of the chapter on bagging."""
