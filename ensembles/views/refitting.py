"""The one way in which an analysis fits a model again."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

from sklearn import config_context, get_config
from sklearn.base import clone, is_classifier

from ensembles.arrays import Array
from ensembles.estimators.base import Model
from ensembles.estimators.ensemble import Ensemble
from ensembles.inputs import parameters
from ensembles.inputs.clusters import read_clusters
from ensembles.views.view import Predictor, View, fitted_names, is_importable, view


@dataclass(frozen=True)
class Recipe:
    """A model's settings, with every seed fixed so that refits share their luck.

    The model itself, fitted or not, is left as it is.
    """

    _template: Any
    feature_names: tuple[str, ...]  # of the model's own fit, if it has one

    @classmethod
    def of(cls, model: Predictor, seed: int) -> Self:
        """For any model with scikit-learn's interface."""
        if not hasattr(model, "get_params"):
            raise TypeError(
                f"Refitting needs a scikit-learn estimator; got {type(model).__name__}."
            )
        template = clone(model)
        unset = _named(template, "random_state", lambda value: not isinstance(value, Integral))
        template.set_params(**dict.fromkeys(unset, seed % 2**31))
        return cls(template, fitted_names(model))

    @classmethod
    def of_members(cls, model: Predictor, seed: int) -> Self:
        """For one of our estimators, or a fitted scikit-learn forest. Its fits take `Encoded`."""
        own: Any = model if isinstance(model, Model) else view(model).of_members().model
        recipe = cls.of(own, seed)
        if isinstance(own, Ensemble):
            recipe._template.set_params(oob_score=False)
        return recipe

    @property
    def is_classifier(self) -> bool:
        return is_classifier(self._template)

    @property
    def needs_every_column(self) -> bool:
        """Whether taking a column away would change more than what the model can see.

        A pipeline or a setting may refer to particular columns, and a share of the features
        that `with_candidates_for` cannot reach would come to a smaller number.
        """
        model = self._template
        shares = set(_named(model, "max_features", lambda m: m is not None))
        is_search = hasattr(model, "param_grid") or hasattr(model, "param_distributions")
        if is_search:
            shares |= set(_named(model, "max_features", lambda _: True))
        if isinstance(model, Model) or is_importable(model):
            shares.discard("max_features")
        return bool(shares) or any(
            name in _lacking(model) or _named(model, name, lambda value: value is not None)
            for name in ("steps", "monotonic_cst", "categorical_features")
        )

    @property
    def leaves_rows_out(self) -> bool:
        """Whether its fits have out-of-bag rows."""
        model = self._template
        if not isinstance(model, Ensemble):
            return False
        whole = model.max_samples is None or (
            model.max_samples == 1 and isinstance(model.max_samples, float)
        )
        return model.bootstrap or not whole

    def with_candidates_for(self, n_features: int) -> Self:
        """Turn a forest's share of candidate features into a count, before its columns change.

        A third of six features is two, but of five it is one; that would be scored as importance.
        """
        model = clone(self._template)
        if (isinstance(model, Model) or is_importable(model)) and model.max_features is not None:
            model.max_features = parameters.part("max_features", model.max_features, n_features)
        return type(self)(model, self.feature_names)

    def with_columns_twice(self) -> Self:
        """For a table whose second half repeats the first: a copy is constrained as its column."""
        model, settings = clone(self._template), _lacking(self._template)
        if "monotonic_cst" in settings:
            model._sklearn_settings = settings | {"monotonic_cst": 2 * [*settings["monotonic_cst"]]}
        return type(self)(model, self.feature_names)

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        seed: int | None = None,
        clusters: Any = None,
    ) -> View:
        """Fit a new copy, perhaps to fewer columns than it was set up for, or with a new seed."""
        model = clone(self._template)
        if seed is not None:
            model.random_state = seed % 2**31
        if not hasattr(model, "steps"):
            n_features = X.shape[1]
            too_many = _named(
                model, "max_features", lambda m: isinstance(m, Integral) and int(m) > n_features
            )
            model.set_params(**dict.fromkeys(too_many, n_features))
        _fit(model, X, y, sample_weight, clusters)
        return view(model)


def clusters_for(model: Predictor, X: Any, clusters: Any) -> Array | None:
    """Check a ``clusters=`` argument. A model fitted to clusters is never refitted without them."""
    if clusters is not None or not (isinstance(model, Model) and hasattr(model, "n_features_in_")):
        return read_clusters(clusters, X.shape[0])
    fitted = view(model).of_members()
    draws = fitted.fit.draws
    if draws is None or draws.clusters is None:
        return None
    try:
        fitted.require_training_rows(fitted.encode(X))
    except ValueError as error:
        raise ValueError(
            "The model was fitted with clusters, but on other rows. Pass clusters= for these."
        ) from error
    return draws.clusters


def _fit(model: Any, X: Any, y: Any, sample_weight: Any, clusters: Any) -> None:
    """Fit, handing the weights and the clusters to whichever part of the model takes them."""
    last, step = model, ""
    while hasattr(last, "steps"):
        name, last = last.steps[-1]
        step += f"{name}__"
    given = {
        "sample_weight": sample_weight,
        "clusters": clusters if isinstance(last, Model) else None,
    }
    given = {key: value for key, value in given.items() if value is not None}
    is_routed = get_config()["enable_metadata_routing"]
    asked = model.get_metadata_routing().consumes("fit", given) if step and is_routed else given
    if set(given) <= set(asked):
        model.fit(X, y, **{(key if is_routed else step + key): v for key, v in given.items()})
        return
    # The pipeline's steps have not asked for them, so they are addressed to the last.
    with config_context(enable_metadata_routing=False):
        _fit(model, X, y, sample_weight, clusters)


def _lacking(model: Any) -> dict[str, Any]:
    """The settings of an imported model that only scikit-learn has."""
    return getattr(model, "_sklearn_settings", None) or {}


def _named(model: Any, name: str, wanted: Callable[[Any], bool]) -> list[str]:
    """The paths of the parameters of this name, at any depth, whose values are ``wanted``."""
    settings = model.get_params().items()
    return [path for path, value in settings if path.split("__")[-1] == name and wanted(value)]
