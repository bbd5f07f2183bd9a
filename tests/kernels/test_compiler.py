"""Trouble with the cache costs a compilation and nothing more, and Ctrl-C gets through one."""

import errno
import os
import signal
import threading

import numpy as np
import pytest
from numba.core import caching, codegen, event

from ensembles.kernels.support import compiler, fragments


def double(value):
    return 2 * value


@fragments.inline
def add_one(value):
    return value + 1


@fragments.subroutine
def add_ones(value):
    return add_one(value) + add_one(2) + add_one(3)


def calls_fragments(value):
    return add_ones(value)


def was_cached(value=3):
    """Call the kernel as a new process would."""
    kernel = compiler.kernel(double)
    assert kernel(value) == 2 * value
    return bool(kernel.stats.cache_hits)


def disk_is_full(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(compiler, "CACHE_FOLDER", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("share", [0, 0.5])
@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_truncated_file_is_replaced(cache, pattern, share):
    assert not was_cached()
    (path,) = cache.rglob(pattern)
    os.truncate(path, int(share * path.stat().st_size))
    assert [was_cached(), was_cached()] == [False, True]


def test_no_folder_is_writable(monkeypatch):
    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", disk_is_full)
    assert [was_cached(), was_cached()] == [False, False]


def test_a_full_disk_leaves_no_wrong_code_behind(cache, monkeypatch):
    was_cached(3)
    next(cache.rglob("*.nbi")).unlink()
    with monkeypatch.context() as patch:
        patch.setattr(caching.IndexDataCacheFile, "_save_data", disk_is_full)
        assert not was_cached(0.25)
    # The index now sends floats to the file that was compiled for integers.
    assert [was_cached(0.25), was_cached(0.25)] == [False, True]


def test_code_of_other_sources_is_not_taken_from_a_spare_folder(cache, monkeypatch):
    (cache / "file").touch()
    monkeypatch.setattr(compiler, "CACHE_FOLDER", str(cache / "file" / "before"))
    assert [was_cached(), was_cached()] == [False, True]
    monkeypatch.setattr(compiler, "CACHE_FOLDER", str(cache / "file" / "after"))
    assert not was_cached()


def test_ctrl_c_in_a_finaliser_of_the_compiler_is_not_swallowed():
    class Finalised:
        def __del__(self):
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    class Interrupter(event.Listener):
        pending = True

        def on_start(self, _):
            if self.pending:
                self.pending = False
                Finalised()

        def on_end(self, _):
            pass

    kernel, inherited = (
        compiler.kernel(double),
        signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    try:
        with (
            event.install_listener("numba:compile", Interrupter()),
            pytest.raises(KeyboardInterrupt),
        ):
            kernel(np.float32(1))
    finally:
        signal.signal(signal.SIGINT, inherited)
    assert kernel(np.float32(1)) == 2


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_terminal_is_told_once_and_only_of_a_real_compilation(is_terminal, capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: is_terminal)
    for n_notices in (is_terminal, 0):
        compiler._announce.cache_clear()
        was_cached(3), was_cached(0.5)
        assert capsys.readouterr().err.count("compiling") == n_notices


def test_only_the_kernel_becomes_machine_code_and_constants_make_no_copies(monkeypatch):
    compiler.kernel(double)(3)  # numba sets itself up
    made, finalize = [], codegen.JITCodeLibrary._finalize_specific
    monkeypatch.setattr(
        codegen.JITCodeLibrary,
        "_finalize_specific",
        lambda library: (made.append(library.name), finalize(library)),
    )
    with event.install_recorder("numba:run_pass") as passes:
        assert compiler.kernel(calls_fragments)(10) == 11 + 3 + 4

    lowered = [
        each.data["qualname"]
        for _, each in passes.buffer
        if each.is_start and each.data["name"].startswith("native_lowering")
    ]
    assert lowered == ["add_one", "add_ones", "calls_fragments"]
    assert made == ["calls_fragments"]
