"""Experiments of the reproduction report."""
