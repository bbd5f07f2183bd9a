"""The members of a bagged ensemble whose base learner is not one of our trees."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import joblib
import narwhals.stable.v2 as nw
import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import has_fit_parameter

from ensembles.arrays import Array
from ensembles.engine.sampling import Samples
from ensembles.estimators.training import TrainingSet
from ensembles.inputs import alignment
from ensembles.inputs.schema import Schema

_CELLS_WORTH_THREADS = 20_000


def indexable(X: Any, schema: Schema) -> Any:
    """``X`` as the user gave it, so that a pipeline finds its columns, but in the fitted order."""
    if nw.dependencies.is_into_dataframe(X):
        frame = nw.from_native(X, eager_only=True)
        positions = {str(label): position for position, label in enumerate(frame.columns)}
        fitted = schema.names or schema.labels
        if set(fitted) != positions.keys() or fitted == tuple(positions):
            return X
        return frame[:, [positions[label] for label in fitted]].to_native()
    if sparse.issparse(X):
        return X.tocsr()
    array = np.asarray(X)
    return np.asarray(X, object) if array.dtype.kind == "U" and array is not X else array


def take(X: Any, positions: Array, axis: int = 0) -> Any:
    """Some rows or columns of a table, in its own container."""
    if isinstance(X, np.ndarray):
        return X[:, positions] if axis else X[positions]
    return _safe_indexing(X, positions, axis=axis)


def _columns(X: Any, features: Array) -> Any:
    return X if len(features) == X.shape[1] else take(X, features, 1)


@dataclass(frozen=True)
class Learners:
    """Fitted copies of a scikit-learn estimator, with the methods of ``Trees`` that average."""

    learners: list[Any]
    features: list[Array]
    schema: Schema
    classes: Array | None

    def __len__(self) -> int:
        return len(self.learners)

    def __getitem__(self, span: slice) -> Learners:
        return Learners(self.learners[span], self.features[span], self.schema, self.classes)

    def each(self, X: Any, vote: bool, n_jobs: int | None) -> Array:
        """Every learner's predictions: learners × rows × columns."""
        return np.stack(list(self._predictions(X, vote)))

    def average(self, X: Any, vote: bool, n_jobs: int | None, in_bag: Array | None = None) -> Array:
        """The mean prediction; given ``in_bag``, over those that left the row out, or NaN."""
        # Dividing by a power of two is exact, and keeps the sum of huge responses finite.
        unit = 2.0 ** len(self).bit_length()
        predictions = (each / unit for each in self._predictions(X, vote))
        if in_bag is None:
            return sum(predictions) / (len(self) / unit)  # type: ignore[return-value]
        left_out = in_bag[..., None] == 0
        sums = sum(
            np.where(out, each, 0.0) for out, each in zip(left_out, predictions, strict=True)
        )
        return sums / np.where(left_out.any(axis=0), left_out.sum(axis=0) / unit, np.nan)

    def _predictions(self, X: Any, vote: bool) -> Iterator[Array]:
        X = indexable(X, self.schema)
        for learner, features in zip(self.learners, self.features, strict=True):
            with alignment.already_warned(self.schema.names, X):
                predictions = self._predict(learner, _columns(X, features), vote)
            yield predictions

    def _predict(self, learner: Any, X: Any, vote: bool) -> Array:
        if self.classes is None:
            return np.asarray(learner.predict(X), float).reshape(-1, 1)
        if vote or not hasattr(learner, "predict_proba"):
            return (np.asarray(learner.predict(X))[:, None] == self.classes).astype(float)
        # A sample may lack a class, so columns are matched by label.
        shares = np.zeros((X.shape[0], len(self.classes)))
        shares[:, np.searchsorted(self.classes, learner.classes_)] = learner.predict_proba(X)
        return shares


def fit_learners(base: Any, data: TrainingSet, samples: Samples, n_jobs: int | None) -> Learners:
    """Fit a copy of ``base`` to each sample, with a row repeated as often as it was drawn."""
    X = indexable(data.original, data.schema)
    y = data.response if data.classes is None else data.classes[data.response.astype(np.intp)]
    weighted = not np.isin(data.weights, (0, 1)).all()
    if weighted and not has_fit_parameter(base, "sample_weight"):
        raise ValueError(f"The base learner {type(base).__name__} does not accept sample_weight.")
    seeded = sorted(name for name in base.get_params() if name.split("__")[-1] == "random_state")
    features = [np.flatnonzero(allowed) for allowed in samples.features]

    def fit(member: int) -> Any:
        rows = np.repeat(np.arange(len(y)), samples.rows[member])
        if data.classes is not None and (y[rows] == y[rows[0]]).all():
            # Many classifiers refuse a sample of one class, for which there is only one answer.
            return DummyClassifier().fit(rows[:, None], y[rows])
        learner = clone(base)
        if seeded:
            seeds = np.random.SeedSequence(int(samples.keys[member])).generate_state(len(seeded))
            learner.set_params(**dict(zip(seeded, (seeds >> 1).tolist(), strict=True)))
        weighting = {"sample_weight": data.weights[rows]} if weighted else {}
        return learner.fit(_columns(take(X, rows), features[member]), y[rows], **weighting)

    # Small fits are all Python, which threads would only slow down.
    n_jobs = n_jobs if data.X.size >= _CELLS_WORTH_THREADS else 1
    parallel = joblib.Parallel(n_jobs, prefer="threads")
    learners = parallel(joblib.delayed(fit)(member) for member in range(len(features)))
    return Learners(learners, features, data.schema, data.classes)
