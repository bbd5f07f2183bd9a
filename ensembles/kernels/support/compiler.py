"""How kernels are compiled and where their machine code is cached."""

import hashlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numba
import platformdirs

_numba: Any = numba  # its declared types know neither these options nor its configuration
# Callers allocate every array, so reference counting, which costs an atomic operation for each
# array passed to a function, is switched off.
_njit = partial(_numba.njit, error_model="numpy", _nrt=False, no_cfunc_wrapper=True)


def _cache_folder() -> str:
    """Name the folder after all kernel sources: numba alone misses an edit to a callee's file."""
    digest = hashlib.sha256(f"boundscheck={_numba.config.BOUNDSCHECK}".encode())
    for source in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(source.read_bytes())
    root = _numba.config.CACHE_DIR or platformdirs.user_cache_dir("ensembles")
    return str(Path(root) / digest.hexdigest()[:16])


CACHE_FOLDER = _cache_folder()


def kernel(function: Callable[..., Any]) -> Any:
    """Compile an entry point: called from Python, without the GIL, cached on disk."""
    config = _numba.config
    users_folder, config.CACHE_DIR = config.CACHE_DIR, CACHE_FOLDER
    try:
        return _njit(nogil=True, cache=True)(function)
    finally:
        config.CACHE_DIR = users_folder


def subroutine(function: Callable[..., Any]) -> Any:
    """Compile a function that only other kernels call."""
    return _njit(no_cpython_wrapper=True)(function)


def inline(function: Callable[..., Any]) -> Any:
    """Compile a function that only other kernels call, too often to pay for the call."""
    return _njit(no_cpython_wrapper=True, forceinline=True)(function)
