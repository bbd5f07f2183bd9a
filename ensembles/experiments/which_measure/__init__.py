"""Experiments of the chapter on which importance measure to trust."""
