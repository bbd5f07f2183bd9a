"""The tests that drive the kernels hardest, again with every index checked."""

import os
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).parents[1]


def test_no_kernel_reads_or_writes_out_of_bounds():
    driven = ["kernels", "inputs/test_tables.py", "estimators/test_faults.py"]
    driven += ["estimators/test_importing.py", "views", "estimators/test_extremes.py"]
    driven += ["diagnostics/test_large_inputs.py", "test_odd_input.py"]
    driven += ["explanations/test_dependence.py"]
    driven += ["explanations/test_shapley.py", "explanations/test_loss_shares.py"]
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-qx", "--ignore", __file__, *(TESTS / d for d in driven)],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout
