"""The same digits with any number of threads, and on any processor."""

import pytest

from tools.paths import ROOT

MACHINES = {
    "generic_cpu": {"NUMBA_CPU_NAME": "generic"},
    "two_threads": {"LOKY_MAX_CPU_COUNT": "2", "OMP_NUM_THREADS": "2"},
    "one_thread": {"LOKY_MAX_CPU_COUNT": "1", "OMP_NUM_THREADS": "1"},
}


@pytest.mark.parametrize("machine", MACHINES)
def test_the_ledger_reproduces(machine, wheel, install, run, experiments, tmp_path):
    locked = ["--constraints", ROOT / "requirements.lock"]
    environment = install(*locked, f"ensembles[book] @ {wheel.as_uri()}")
    run(environment / "bin/ensembles", "check", *experiments, cwd=tmp_path, **MACHINES[machine])
