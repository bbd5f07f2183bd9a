"""The one way in which an analysis fits a model again."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

from sklearn.base import clone, is_classifier

from ensembles.estimators.base import Model
from ensembles.estimators.ensemble import Ensemble
from ensembles.inputs import parameters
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
    def may_pick_columns(self) -> bool:
        """Whether it holds a pipeline or a setting that may refer to particular columns."""
        return any(
            name in _lacking(self._template)
            or _named(self._template, name, lambda value: value is not None)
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
            model.random_state = seed
        if not hasattr(model, "steps"):
            n_features = X.shape[1]
            too_many = _named(
                model, "max_features", lambda m: isinstance(m, Integral) and int(m) > n_features
            )
            model.set_params(**dict.fromkeys(too_many, n_features))
        name, last = model.steps[-1] if hasattr(model, "steps") else ("", model)
        step = f"{name}__" if name else ""
        given = {
            "sample_weight": sample_weight,
            "clusters": clusters if isinstance(last, Model) else None,
        }
        model.fit(X, y, **{step + key: value for key, value in given.items() if value is not None})
        return view(model)


def _lacking(model: Any) -> dict[str, Any]:
    """The settings of an imported model that only scikit-learn has."""
    return getattr(model, "_sklearn_settings", None) or {}


def _named(model: Any, name: str, wanted: Callable[[Any], bool]) -> list[str]:
    """The paths of the parameters of this name, at any depth, whose values are ``wanted``."""
    settings = model.get_params().items()
    return [path for path, value in settings if path.split("__")[-1] == name and wanted(value)]
