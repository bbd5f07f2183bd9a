"""Experiments of the chapter on measuring importance."""
