"""Recursive elimination: drop the least important features, refit, and look again."""

from typing import Any

import numpy as np

from ensembles.importance.machinery.shadows import Contest
from ensembles.importance.out_of_bag import oob_permutation_importance
from ensembles.inputs import alignment
from ensembles.losses import default_for_importance, read_loss
from ensembles.progress import progress
from ensembles.row_errors import row_error
from ensembles.views import tables

_DROPPED_AT_ONCE = 0.2


def eliminate(
    contest: Contest, start: list[int]
) -> tuple[list[int], list[tuple[list[str], float]]]:
    """The smallest good set among the groups in ``start``, and each set tried with its loss."""
    sets, predictions = [start], []
    with progress(len(start), "Eliminating") as bar:
        while sets[-1]:
            model, table, groups = _fit(contest, sets[-1])
            with alignment.already_warned(model.feature_names, table):
                predictions.append(model.predict_out_of_bag(table))
                scores = oob_permutation_importance(
                    model.model, table, contest.y, groups=groups, random_state=contest.seed
                )
            n_dropped = max(1, int(_DROPPED_AT_ONCE * len(groups)))
            kept = np.argsort(scores.importances_mean, kind="stable")[n_dropped:]
            sets.append([sets[-1][k] for k in sorted(kept)])
            bar.update(n_dropped)

    n_rows = contest.X.shape[0]
    loss = read_loss(
        None, model.classes, contest.y, n_rows, contest.sample_weight, contest.clusters
    )
    rows = np.flatnonzero(~np.isnan(predictions[0][:, 0]))
    loss = default_for_importance(loss.on(rows))
    shares = np.ones(len(rows)) if loss.weights is None else loss.weights
    credits = np.array([loss(each[rows]) for each in predictions]) * shares / shares.sum()
    means = credits.sum(axis=1)
    # Row by row, a set's loss less the best set's is known far better than either loss.
    errors = np.nan_to_num(row_error(credits - credits[means.argmin()], shares, loss.clusters))
    smallest = np.flatnonzero(means <= means.min() + errors)[-1]
    names = [[contest.groups.names[g] for g in each] for each in sets[:-1]]
    return sets[smallest], list(zip(names, means.tolist(), strict=True))


def _fit(contest: Contest, chosen: list[int]) -> tuple[Any, Any, dict[str, list[str]]]:
    """A forest on the columns of these groups, its table, and the groups by its own names."""
    members = [contest.groups.columns[g] for g in chosen]
    columns = np.unique(np.concatenate(members))
    table = tables.take_columns(contest.X, columns)
    fitted = contest.recipe.fit(table, contest.y, contest.sample_weight, clusters=contest.clusters)
    names = dict(zip(columns.tolist(), tables.read_table(table)[1], strict=True))
    groups = {str(k): [names[j] for j in own] for k, own in enumerate(members)}
    return fitted.of_members(), table, groups
