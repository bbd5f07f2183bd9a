"""Shapley values agree with shap's, which the lock file leaves out: it would hold numba back."""

from pathlib import Path


def test_values_agree_with_shap(wheel, install, run, tmp_path):
    environment = install(wheel, "shap")
    run(environment / "bin/python", Path(__file__).with_name("beside_shap.py"), cwd=tmp_path)
