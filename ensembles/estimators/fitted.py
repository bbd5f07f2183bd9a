"""Everything that a fit learnt, in one object that never changes."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ensembles.arrays import Array
from ensembles.engine.trees import Trees
from ensembles.estimators.draws import Draws
from ensembles.estimators.learners import Learners
from ensembles.inputs.schema import Schema


@dataclass(frozen=True, eq=False)
class Fit:
    """A refit swaps this whole, so whoever holds it never mixes one fit's trees with another's
    columns, and a kernel never reads past the table.
    """

    schema: Schema
    classes: Array | None
    members: Trees | Learners
    draws: Draws | None = None  # None for a single tree
    extras: dict[str, Any] = field(default_factory=dict)  # further attributes, such as oob_score_

    @property
    def attributes(self) -> dict[str, Any]:
        """The fitted attributes that scikit-learn's interface promises."""
        attributes = {"n_features_in_": self.schema.n_features, **self.extras}
        if self.schema.names:
            attributes["feature_names_in_"] = np.array(self.schema.names, object)
        if self.classes is not None:
            attributes |= {"classes_": self.classes, "n_classes_": len(self.classes)}
        return attributes

    def for_members(self, original: Any, encoded: Array) -> Any:
        """Our trees read the encoded table; other learners get it as the user gave it."""
        return encoded if isinstance(self.members, Trees) else original
