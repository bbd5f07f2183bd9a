"""Experiments of the chapter on importance by hand."""
