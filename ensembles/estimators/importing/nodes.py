"""Turn the nodes of scikit-learn's trees into ours. They may have been merged or edited by hand."""

from typing import Any

import numpy as np

from ensembles.arrays import Array, frozen
from ensembles.estimators.importing.errors import NotImportableError
from ensembles.kernels.support.layout import DEFAULT_RIGHT, SPLIT, SUMMARY, Packed
from ensembles.kernels.support.leaves import width, write_leaves

_NO_CHILD = -1


def for_unrounded_values(thresholds: Array) -> Array:
    """Thresholds that route a float64 as the given ones route it once rounded to float32."""
    below = thresholds.astype(np.float32)
    below = np.where(below > thresholds, np.nextafter(below, np.float32(-np.inf)), below)
    with np.errstate(over="ignore"):
        halfway = (
            below.astype(float) / 2 + np.nextafter(below, np.float32(np.inf)).astype(float) / 2
        )
        return np.where(halfway.astype(np.float32) > below, np.nextafter(halfway, -np.inf), halfway)


def pack_trees(fitted: Any, members: list[Any], n_classes: int) -> list[Packed]:
    """The trees of ``fitted``, one by one."""
    if not members:
        raise NotImportableError.of(fitted, "it has no trees")
    packed = []
    for position, member in enumerate(members):
        try:
            packed.append(_pack(_checked(member, fitted.n_features_in_, n_classes), n_classes))
        except NotImportableError as fault:
            raise NotImportableError.of(fitted, f"tree {position} {fault}") from None
    return packed


def _checked(member: Any, n_features: int, n_classes: int) -> Any:
    source = getattr(member, "tree_", None)
    if source is None or source.node_count == 0:
        raise NotImportableError("is not a fitted decision tree")
    if getattr(member, "is_categorical_", None) is not None:
        raise NotImportableError("was fitted with categorical_features, whose splits are not read")
    if source.n_features != n_features:
        raise NotImportableError(f"was fitted on {source.n_features} features, not {n_features}")
    if source.value.shape[1:] != (1, max(n_classes, 1)) or hasattr(member, "classes_") != bool(
        n_classes
    ):
        raise NotImportableError("was fitted on other classes or outputs than the forest")
    return source


def _reached(left: Array, right: Array) -> tuple[Array, Array]:
    """The splits and the leaves below the root. Pruning by hand leaves other nodes behind."""
    is_split = left != _NO_CHILD
    inner = np.flatnonzero(is_split)
    children = np.stack([left[inner], right[inner]])
    if ((children <= inner) | (children >= len(left))).any():
        raise NotImportableError("has a child that is missing, or comes before its parent")
    n_parents = np.bincount(children.ravel(), minlength=len(left))
    if n_parents.max() > 1:
        raise NotImportableError("has a node with two parents")
    reached, lost = np.ones(len(left), bool), np.flatnonzero(n_parents == 0)[1:]
    if len(lost) == 0:
        return inner, np.flatnonzero(~is_split)
    while len(lost):
        reached[lost] = False
        lost = lost[is_split[lost]]
        lost = np.concatenate([left[lost], right[lost]])
    return np.flatnonzero(reached & is_split), np.flatnonzero(reached & ~is_split)


def _pack(source: Any, n_classes: int) -> Packed:
    """Renumber one tree so that siblings are neighbours."""
    inner, leaves = _reached(source.children_left, source.children_right)
    left, right = source.children_left[inner], source.children_right[inner]
    features, values = source.feature[inner], source.value[leaves, 0]
    if ((features < 0) | (features >= source.n_features)).any():
        raise NotImportableError("splits on a feature that does not exist")
    if not np.isfinite(values).all():
        raise NotImportableError("has a leaf whose value is not finite")
    if n_classes and np.abs(values @ np.ones(n_classes) - 1).max() > 1e-9:
        raise NotImportableError("has a leaf whose class shares do not sum to 1")
    number = np.zeros(source.node_count, np.intp)
    number[left] = 1 + 2 * np.arange(len(inner))
    number[right] = number[left] + 1

    size, own = len(inner) + len(leaves), number[inner]
    splits, summaries = np.zeros(size, SPLIT), np.empty(size, SUMMARY)
    # No value is at most NaN, so there every row goes right.
    splits["threshold"][own] = np.fmax(for_unrounded_values(source.threshold[inner]), -np.inf)
    splits["left"][own] = number[left]
    splits["feature"][own] = features | np.where(source.missing_go_to_left[inner], 0, DEFAULT_RIGHT)
    weights = source.weighted_n_node_samples
    mass = weights * source.impurity
    summaries["weight"][own] = weights[inner]
    summaries["value"][own] = mass[inner] - mass[left] - mass[right]

    predictions = values[:, -width(n_classes) :] * (n_classes != 1)
    pool = np.empty(predictions.size)
    packed = Packed(splits, summaries, pool, np.array([0, size]), np.zeros(2, np.int64))
    packed.first_pooled[1] = write_leaves(
        packed, frozen(number[leaves]), frozen(weights[leaves]), frozen(predictions)
    )
    return packed
