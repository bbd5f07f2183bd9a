"""The figures that the reader steers, one module a chapter."""
