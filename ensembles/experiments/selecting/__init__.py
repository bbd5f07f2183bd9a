"""Selecting features."""
