"""Which features are scored together, and under which names."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.importance.machinery.association import cluster

_NAMES_LISTED = 20


@dataclass(frozen=True)
class Groups:
    """The name and the column positions of each group."""

    names: list[str]
    columns: list[list[int]]

    def __len__(self) -> int:
        return len(self.names)

    def by_name(self, feature_names: list[str]) -> dict[str, list[str]]:
        """These groups as a ``groups=`` argument."""
        members = ([feature_names[j] for j in columns] for columns in self.columns)
        return dict(zip(self.names, members, strict=True))

    def positions(self, feature_names: list[str]) -> Array:
        """Each feature's group, or -1, for a measure whose groups must not overlap."""
        members = np.concatenate(self.columns)
        if shared := [feature_names[j] for j in np.flatnonzero(np.bincount(members) > 1)]:
            raise ValueError(f"For this measure groups must not overlap, but they share {shared}.")
        found = np.full(len(feature_names), -1, np.int64)
        found[members] = np.repeat(np.arange(len(self)), [len(each) for each in self.columns])
        return found

    def total(self, table: Array) -> Array:
        """Sum the columns of ``table`` within each group."""
        sizes = np.array([len(columns) for columns in self.columns])
        return np.add.reduceat(table[:, np.concatenate(self.columns)], sizes.cumsum() - sizes, 1)


def position_of(feature: Any, feature_names: list[str]) -> int:
    """The column that a user means by a name or a position."""
    return _position(feature, {name: j for j, name in enumerate(feature_names)}, "")


def _position(feature: Any, positions: dict[str, int], where: str = " in groups") -> int:
    is_number = isinstance(feature, Integral) and not isinstance(feature, bool)
    if (is_number or isinstance(feature, str)) and str(feature) in positions:
        return positions[str(feature)]
    # Where every name is a number, a position could only be a slip.
    by_position = not all(name.lstrip("-").isdigit() for name in positions)
    if is_number and by_position and 0 <= feature < len(positions):
        return int(feature)
    or_position = f"a position from 0 to {len(positions) - 1} or " if by_position else ""
    known = ", ".join(map(repr, list(positions)[:_NAMES_LISTED]))
    raise ValueError(
        f"Unknown feature {feature!r}{where}. Give {or_position}"
        f"a name: {known}{', ...' if len(positions) > _NAMES_LISTED else ''}."
    )


def read_groups(groups: Any, feature_names: list[str], X: Any = None) -> Groups:
    """Check a ``groups=`` argument against the features' names; "auto" needs the table."""
    if isinstance(groups, str) and groups == "auto":
        if X is None:
            raise ValueError("This measure does not see X. Pass groups=correlated_groups(X).")
        groups = [[feature_names[j] for j in columns] for columns in cluster(X)]
    if groups is None:
        return Groups(list(feature_names), [[j] for j in range(len(feature_names))])
    if isinstance(groups, str) or not isinstance(groups, Iterable):
        raise ValueError(
            f"groups must be 'auto', a dict of lists of features, or a list; got {groups!r}."
        )
    positions = {name: j for j, name in enumerate(feature_names)}
    entries = list(groups.items() if isinstance(groups, Mapping) else ((None, g) for g in groups))
    names, columns = [], []
    for name, members in entries:
        if members is ...:
            continue
        if isinstance(members, str) or not isinstance(members, Iterable):
            members = [members]
        own = sorted({_position(feature, positions) for feature in members})
        if not own:
            raise ValueError(f"A group has no features{'' if name is None else f': {name!r}'}.")
        names.append(" + ".join(feature_names[j] for j in own) if name is None else str(name))
        columns.append(own)
    if any(members is ... for _, members in entries):
        rest = sorted(set(positions.values()).difference(*columns))
        names += [feature_names[j] for j in rest]
        columns += [[j] for j in rest]
    if not names:
        raise ValueError("groups is empty. Pass None to score every feature on its own.")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"The groups' names must be unique, but these repeat: {repeated}.")
    return Groups(names, columns)
