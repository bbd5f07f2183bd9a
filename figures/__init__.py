"""The style and parts of every figure, and the helpers that put results on a page."""
