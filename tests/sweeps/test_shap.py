"""Shapley values agree with shap's, which the lock file leaves out: it would hold numba back."""

import os
from pathlib import Path


def test_values_agree_with_shap(wheel, install, run, tmp_path):
    # The older shap that Python 3.11 gets is wrong about interventional values at depth 60.
    newest = os.environ.get("PYTHONS", "3.13").split()[-1]
    environment = install(wheel, "shap", python=newest)
    run(environment / "bin/python", Path(__file__).with_name("beside_shap.py"), cwd=tmp_path)
