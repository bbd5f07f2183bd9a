"""Experiments of the chapter on forests as nearest neighbours."""
