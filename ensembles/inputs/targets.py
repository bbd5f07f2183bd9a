"""Check responses, labels and weights."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.exceptions import DataConversionWarning

from ensembles.arrays import Array
from ensembles.inputs import text
from ensembles.inputs.columns import from_array
from ensembles.inputs.source import unmasked

_FEW_CLASSES = 50


def _vector(y: Any, n_rows: int) -> Array:
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    array = np.asarray(unmasked(y))
    if array.dtype.kind in "US" and isinstance(y, list | tuple):
        objects = np.asarray(y, object)
        if not all(isinstance(label, str | bytes) for label in objects.flat):
            array = objects
    if array.ndim == 2 and array.shape[1] == 1:
        message = "A column-vector y was passed when a 1d array was expected. It was flattened."
        warnings.warn(message, DataConversionWarning, stacklevel=4)
        array = array[:, 0]
    if array.ndim != 1:
        raise ValueError(f"y should be a 1d array, one value a row, but has shape {array.shape}.")
    if len(array) != n_rows:
        raise ValueError(
            f"Inconsistent numbers of samples: X has {n_rows} rows, y has {len(array)}."
        )
    if array.dtype.kind == "c":
        raise ValueError("Complex data not supported.")
    return array


def _refuse(bad: Array, what: str) -> None:
    if bad.any():
        raise ValueError(f"{what} in {bad.sum()} row(s), first at position {bad.argmax()}.")


def read_response(y: Any, n_rows: int) -> Array:
    """A regressor's responses as finite floats."""
    column = from_array(_vector(y, n_rows), "y", as_categories=False)
    if column.is_text:
        column = text.interpret(column, "y")
    if column.kind not in ("numbers", None):
        raise ValueError(f"A regressor needs numbers in y, not {column.kind}.")
    response = np.array(column.values, float)
    _refuse(~np.isfinite(response), "Input y contains NaN (a missing value) or infinity")
    return response


def read_labels(y: Any, n_rows: int) -> tuple[Array, Array]:
    """The sorted classes, and each row's position among them."""
    labels = _vector(y, n_rows)
    if labels.dtype.kind == "O":
        values = from_array(labels, "y", as_categories=True).values
        _refuse(
            np.array([value is None for value in values]), "Input y contains NaN (a missing label)"
        )
        is_text = {isinstance(value, str) for value in set(values)}
        if len(is_text) > 1:
            raise ValueError("Unknown label type: y mixes text with other labels.")
        if is_text == {True}:
            codes = {label: code for code, label in enumerate(sorted(set(values)))}
            return np.array(list(codes), object), np.fromiter(map(codes.get, values), np.intp)
        labels = np.array(values)
    if labels.dtype.kind == "f":
        _refuse(~np.isfinite(labels), "Input y contains NaN (a missing label) or infinity")
        if (labels != np.floor(labels)).any():
            raise ValueError(
                "Unknown label type: continuous. Use a regressor for a numeric response."
            )
    return np.unique(labels, return_inverse=True)


def for_metrics(y: Any) -> Any:
    """``y`` as scikit-learn's metrics can take it: no mask, and pandas.cut's intervals as text."""
    labels = np.asarray(y := unmasked(y))
    is_binned = labels.size and type(labels.flat[0]).__name__ == "Interval"
    return labels.astype(str) if is_binned else y


def refuse_measurements(classes: Array, codes: Array) -> None:
    """Refuse to fit a classifier to whole numbers, such as prices, that are not classes."""
    if classes.dtype.kind not in "fiu" or len(classes) <= _FEW_CLASSES:
        return
    n_alone = np.count_nonzero(np.bincount(codes) == 1)
    # Classes that are numbered from 0 or 1 may well have a long tail, of which a fold lacks some.
    are_numbered = 0 <= classes[0] < 10 and classes[-1] < 1.5 * len(classes)
    if n_alone == len(codes) or (4 * n_alone > len(classes) and not are_numbered):
        raise ValueError(
            f"Unknown label type: y looks like a numeric response. It has {len(classes):,} "
            f"different numbers, and {n_alone:,} of them occur once. Use a regressor, or pass the "
            "labels as text if they really are classes."
        )


def read_weights(sample_weight: Any, n_rows: int) -> Array:
    """One finite, non-negative weight for each row."""
    if sample_weight is None:
        return np.ones(n_rows)
    weights = np.array(unmasked(sample_weight), float)
    if weights.ndim == 0:
        weights = np.full(n_rows, weights)
    if weights.shape != (n_rows,):
        raise ValueError(f"sample_weight has shape {weights.shape}, but X has {n_rows} rows.")
    _refuse(~np.isfinite(weights), "sample_weight is NaN or infinite")
    _refuse(weights < 0, "sample_weight is negative")
    if not weights.any():
        raise ValueError("sample_weight must contain at least one non-zero weight.")
    return weights


def read_class_weight(class_weight: Any, classes: Array, codes: Array, weights: Array) -> Array:
    """The factor by which each class's rows are weighted."""
    if class_weight is None:
        return np.ones(len(classes))
    if isinstance(class_weight, Mapping):
        labels = classes.tolist()
        unknown = [label for label in class_weight if label not in labels]
        # A fold may lack a class, so a spare label is a slip only if some class goes unweighted.
        if unknown and any(label not in class_weight for label in labels):
            raise ValueError(f"class_weight names {unknown}, but the classes are {labels}.")
        factors = np.array([class_weight.get(label, 1.0) for label in labels], float)
        if (
            not (np.isfinite(factors) & (factors >= 0)).all()
            or not (weights * factors[codes]).any()
        ):
            raise ValueError("class_weight must be finite, not negative, and not all zero.")
        return factors
    if not isinstance(class_weight, str) or class_weight != "balanced":
        raise ValueError(f"class_weight must be None, 'balanced' or a dict; got {class_weight!r}.")
    totals = np.bincount(codes, weights)
    return totals.sum() / np.count_nonzero(totals) / np.where(totals, totals, np.inf)
