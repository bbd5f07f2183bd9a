"""The inner loops of importance measures and diagnostics."""
