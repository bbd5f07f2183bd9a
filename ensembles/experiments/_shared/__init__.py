"""The problems, settings and summaries that several experiments have in common."""
