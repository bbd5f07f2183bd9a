"""Figures that the reader steers: their parts, their data and their still picture."""
