"""Experiments of the chapter on averaging."""
