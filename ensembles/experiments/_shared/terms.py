"""What bias–variance studies share: their inputs, and their terms as Numbers."""

import numpy as np

from ensembles.datasets import RegressionProblem
from ensembles.diagnostics.bias_variance import BiasVariance, paired
from ensembles.ledger import Number

N_INPUTS = 400


def fixed_inputs(problem: RegressionProblem) -> np.ndarray:
    """Return the inputs at which errors are measured, the same for every seed and chapter."""
    # A few hard inputs carry much of the bias, so studies at different inputs do not compare.
    return problem.inputs(N_INPUTS, np.random.default_rng(N_INPUTS))


def term(study: BiasVariance, name: str, format: str = ".3f") -> Number:
    """Return the property `name` of `study`, with its Monte Carlo error."""
    return Number(getattr(study, name), format, study.standard_error(name))


def ratio(name: str, study: BiasVariance, baseline: BiasVariance, format: str = ".2f") -> Number:
    """Return one term of `study` over that of `baseline`, run on the same training sets."""
    value, error = paired(lambda a, b: getattr(a, name) / getattr(b, name), study, baseline)
    return Number(value, format, error)
