"""A progress bar for whoever is watching a long run."""

import os
import sys
import threading

from tqdm import tqdm

_QUIET_SECONDS = 2.0


def progress(total: float, description: str) -> tqdm:
    """A bar that appears after a moment in a terminal or notebook; never in a pipe or in Quarto."""
    in_notebook = "ipykernel" in sys.modules and "QUARTO_DOCUMENT_PATH" not in os.environ
    watched = in_notebook or (sys.stderr is not None and sys.stderr.isatty())
    return tqdm(
        total=total,
        desc=description,
        bar_format="{l_bar}{bar}| {elapsed}<{remaining}",
        delay=_QUIET_SECONDS,
        leave=False,
        disable=not watched or threading.current_thread() is not threading.main_thread(),
    )
