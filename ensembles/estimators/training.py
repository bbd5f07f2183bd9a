"""What a fit is given, once it has been checked."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.inputs.schema import Schema

_LEAST_SHARE = 1e-100


@dataclass(frozen=True)
class Encoded:
    """A table that has been read. ``fit`` takes one as ``X``, so that refits need not read it."""

    original: Any  # as the user gave it
    schema: Schema
    values: Array

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    @classmethod
    def read(cls, X: Any, reads_text: bool = True) -> Encoded:
        return X if isinstance(X, cls) else cls(X, *Schema.learn(X, reads_text))


@dataclass(frozen=True)
class TrainingSet:
    """A checked training set."""

    original: Any
    schema: Schema
    X: Array
    response: Array  # the position in `classes`, for a classifier
    classes: Array | None
    sample_weights: Array
    weights: Array  # by which a member counts each row: these include the class weights
    class_factors: Array | None = None  # None if the classes weigh the same
    clusters: Array | None = None

    @property
    def n_classes(self) -> int:
        return 0 if self.classes is None else len(self.classes)


def within_range(weights: Array) -> Array:
    """Raise tiny weights to where, beside the largest, neither they nor their squares vanish."""
    largest = weights.max()
    if not np.isfinite(largest):
        raise ValueError(
            "sample_weight times class_weight overflows. Bring the weights nearer to 1."
        )
    return np.maximum(weights, (weights > 0) * (largest * _LEAST_SHARE))
