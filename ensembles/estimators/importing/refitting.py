"""Refit an imported model with scikit-learn, where our grower lacks one of its settings."""

from dataclasses import replace
from typing import Any

import numpy as np

from ensembles.estimators.draws import fingerprint
from ensembles.estimators.fitted import Fit
from ensembles.estimators.importing import from_sklearn
from ensembles.estimators.importing.settings import counterpart
from ensembles.estimators.training import TrainingSet
from ensembles.inputs import parameters


def learn_with_sklearn(model: Any, data: TrainingSet) -> Fit:
    """What ``model._learn`` gives, but with trees that scikit-learn grew."""
    original, own = counterpart(model)(), model.get_params()
    needs = {
        "text or categorical columns": data.schema.n_levels.any(),
        "clusters": data.clusters is not None,
        "balanced_draws": own.get("balanced_draws"),
        "split_selection": own.get("split_selection", "best") != "best",
    }
    if unmet := [name for name, needed in needs.items() if needed]:
        raise ValueError(
            "This model was imported with settings that only scikit-learn can fit, and that does "
            f"not take {' or '.join(unmet)}. Fit a new ensembles.{type(model).__name__} instead."
        )
    settings = {name: own[name] for name in original.get_params().keys() & own.keys()}
    settings.pop("oob_score", None)
    settings["random_state"] = parameters.seed(model.random_state) % 2**32
    y = data.response if data.classes is None else data.classes[data.response.astype(np.intp)]
    weights = None if (data.sample_weights == 1).all() else data.sample_weights
    original.set_params(**settings | model._sklearn_settings).fit(data.X, y, weights)
    fit = replace(
        from_sklearn(original, n_rows=len(y))._fit, schema=data.schema, classes=data.classes
    )
    if fit.draws is None:
        return fit
    draws = replace(
        fit.draws,
        X_fingerprint=fingerprint(data.X),
        y_fingerprint=fingerprint(data.response),
        sample_weights=weights,
    )
    if model._scores_out_of_bag:
        draws.require_left_out()
    return model._with_draws(fit, draws, data)
