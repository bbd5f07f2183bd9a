"""Remedies for misleading scores, and their uncertainty."""
