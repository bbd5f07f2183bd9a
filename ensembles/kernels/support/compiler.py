"""How kernels are compiled and where their machine code is cached."""

import functools
import gc
import hashlib
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core.caching import FunctionCache

from ensembles.kernels.support.fragments import OPTIONS

_numba: Any = numba  # its declared types know neither these options nor its configuration


def _cache_folder() -> str:
    """Name the folder after all kernel sources: numba alone misses an edit to a callee's file."""
    digest = hashlib.sha256(f"boundscheck={_numba.config.BOUNDSCHECK}".encode())
    for source in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(source.read_bytes())
    root = _numba.config.CACHE_DIR or platformdirs.user_cache_dir("ensembles")
    return str(Path(root) / digest.hexdigest()[:16])


CACHE_FOLDER = _cache_folder()


@functools.cache
def _announce() -> None:
    if sys.stderr is not None and sys.stderr.isatty():
        print("ensembles: compiling for this machine. Later runs will not wait.", file=sys.stderr)


class _Cache(FunctionCache):
    """numba's cache, except that whatever goes wrong with it only costs a compilation."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        if (found := self._load(signature, context)) is None:
            _announce()
        return found

    def _load(self, signature: Any, context: Any) -> Any:
        try:
            found = super().load_overload(signature, context)
        except Exception:  # a damaged pickle may raise anything
            with suppress(OSError):
                self.flush()
            return None
        # The index is written first, so after a failed write it may name another signature's file.
        return found if found and found.signature.args == tuple(signature) else None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        # If our folder is not writable, numba picks another, which is not named by the sources.
        return super()._index_key(signature, codegen), CACHE_FOLDER


def _off_the_main_thread(compile_for: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
    """Compile where Ctrl-C does not arrive: LLVM's callbacks and finalisers would swallow it."""
    if threading.current_thread() is not threading.main_thread():
        return compile_for(*arguments, **named)
    outcome: Future[Any] = Future()

    def work() -> None:
        # The compiler makes many objects and little garbage; looking for it costs a tenth.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            outcome.set_result(compile_for(*arguments, **named))
        except BaseException as error:
            outcome.set_exception(error)
        finally:
            if was_collecting:
                gc.enable()

    try:
        threading.Thread(target=work).start()
    except RuntimeError:  # Python is shutting down, or has no thread to spare
        work()
    return outcome.result()


def kernel(function: Callable[..., Any]) -> Any:
    """Compile an entry point: called from Python, without the GIL, cached on disk."""
    dispatcher, config = _numba.njit(nogil=True, **OPTIONS)(function), _numba.config
    if config.DISABLE_JIT:
        return dispatcher
    dispatcher._compile_for_args = functools.partial(
        _off_the_main_thread, dispatcher._compile_for_args
    )
    users_folder, config.CACHE_DIR = config.CACHE_DIR, CACHE_FOLDER
    try:
        with suppress(RuntimeError):  # no folder is writable
            dispatcher._cache = _Cache(function)
    finally:
        config.CACHE_DIR = users_folder
    return dispatcher
