"""Suit the Python process to rendering pages and exiting."""

import gc
import sys


def prepare() -> None:
    """Call this once the libraries are imported."""
    # The process would otherwise spend a tenth of its time searching those libraries for garbage.
    gc.freeze()
    gc.set_threshold(50_000)
    # Jupyter's kernel waits for its children before it exits, and joblib's resource trackers wait
    # for the kernel, until a timeout ends the stand-off. joblib stops its own workers at exit.
    if jupyter := sys.modules.get("ipykernel.kernelbase"):
        jupyter.Kernel._process_children = lambda self: []
