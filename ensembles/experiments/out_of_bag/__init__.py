"""Experiments of the chapter on out-of-bag error."""
