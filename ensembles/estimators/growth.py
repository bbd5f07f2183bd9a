"""Turn an estimator's tree parameters into the grower's rules."""

from typing import Any

import numpy as np

from ensembles.engine import sampling
from ensembles.engine.growing import grow
from ensembles.engine.trees import Trees
from ensembles.estimators.training import TrainingSet
from ensembles.inputs import parameters
from ensembles.kernels.growing.workspace import Rules


def grow_as(
    settings: Any,
    random_cuts: bool,
    data: TrainingSet,
    samples: sampling.Samples,
    n_jobs: int | None,
) -> Trees:
    """Grow a tree on each sample, by the tree parameters of the estimator ``settings``."""
    n_rows, n_features = int(np.count_nonzero(data.weights)), int(samples.features[0].sum())
    depth = n_rows if settings.max_depth is None else settings.max_depth
    min_leaf = parameters.least_rows("min_samples_leaf", settings.min_samples_leaf, 1, n_rows)
    min_split = parameters.least_rows("min_samples_split", settings.min_samples_split, 2, n_rows)
    selection = getattr(settings, "split_selection", "best")
    parameters.option(
        "split_selection", selection, ("best",) if random_cuts else ("best", "unbiased")
    )
    rules = Rules(
        settings.criteria[parameters.option("criterion", settings.criterion, settings.criteria)],
        data.n_classes,
        parameters.part("max_features", settings.max_features, n_features),
        min(parameters.integer("max_depth", depth, 1), n_rows),
        min_leaf,
        max(min_split, 2 * min_leaf),
        parameters.between("min_weight_fraction_leaf", settings.min_weight_fraction_leaf, 0, 0.5),
        random_cuts,
        selection == "unbiased",
    )
    most = settings.max_subset_levels
    most = np.inf if most is None else parameters.integer("max_subset_levels", most, 2)
    table = data.X, data.schema.n_levels, data.response, data.weights
    return grow(*table, rules, most, samples, n_jobs)
