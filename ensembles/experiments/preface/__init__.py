"""Experiments of the preface."""
