"""Bagging, random forests and feature importance."""

# Python refuses these imports once its main thread has ended, and another may yet fit a forest.
import concurrent.futures.process
import concurrent.futures.thread  # noqa: F401

import lazy_loader

# The names are in __init__.pyi, so that commands can start without scikit-learn or numba.
__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
__all__ = [name for name in _names if name not in ("diagnostics", "explanations", "importance")]
