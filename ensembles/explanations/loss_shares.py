"""Each feature's share of the loss that a model removes."""

from typing import Any

import numpy as np

from ensembles.arrays import Array, frozen
from ensembles.engine import threads
from ensembles.explanations.machinery.players import read_players, view_trees
from ensembles.importance.result import Importance
from ensembles.inputs import alignment, parameters
from ensembles.kernels.analysing.shapley import orders
from ensembles.losses import Loss, read_loss
from ensembles.progress import progress
from ensembles.row_errors import row_error
from ensembles.views import MemberView, Predictor, tables

_DONORS = 4
_CELLS_AT_ONCE, _ROWS_AT_ONCE = 1 << 20, 256
_STEPS_PER_PAIR = 300  # for one tree
_PURPOSE = 17  # apart from other streams with the same seed


def shapley_importance(
    model: Predictor,
    X: Any,
    y: Any,
    *,
    n_repeats: int = 8,
    groups: Any = None,
    sample_weight: Any = None,
    random_state: Any = None,
    n_jobs: int | None = -1,
) -> Importance:
    """Share out among the features the loss that a model removes (SAGE).

    The features are revealed one at a time, and each is credited with the fall in loss that it
    brings. Those not yet known are averaged over the rows of ``X``. The loss is the squared error,
    or the Brier score for a classifier: for these, sampling orders and rows leaves no bias.

    Parameters
    ----------
    model : estimator
        A fitted tree, forest or bag of trees; ours or scikit-learn's.
    X, y : table and array-like
        The rows to measure on. Use held-out rows: training rows also credit features through which
        the model memorised noise.
    n_repeats : int, default=8
        The number of random orders for each row.
    groups : dict or list, optional
        Features to reveal together, as in `shapley_values`.
    sample_weight : array-like of shape (n_rows,), optional
        Weighs each row's loss, and its part in the averages. A row of weight 0 is absent.
    random_state : int, generator or None
    n_jobs : int or None, default=-1
        Threads. The result does not depend on it.

    Returns
    -------
    Importance
        Up to sampling error, the scores add up to the loss of the mean prediction less the model's
        own, which is ``baseline``. A score can be negative, even for a feature that helps once the
        others are known. The standard error covers the choice of rows and orders, but not the
        fitting of the model.
    """
    fitted, n_jobs = view_trees(model), parameters.jobs(n_jobs)
    n_repeats = parameters.integer("n_repeats", n_repeats, 1)
    alignment.require_same_order(X=X, y=y, sample_weight=sample_weight)
    X, names = tables.read_table(X, fitted.feature_names)
    players, player_of = read_players(groups, names, X)
    name = "squared_error" if fitted.classes is None else "brier"
    loss, X = read_loss(name, fitted.classes, y, X.shape[0], sample_weight), fitted.encode(X)
    if loss.weights is not None and not loss.weights.all():
        present = np.flatnonzero(loss.weights)
        X, loss = frozen(X[present]), loss.on(present)
    if len(X) < 2:
        raise ValueError("Sharing out a loss needs at least two rows.")

    game = _Game(fitted, X, loss, player_of, parameters.seed(random_state))
    by_repeat, credits = np.zeros((len(players), n_repeats)), np.zeros((len(players), len(X)))
    blocks = [range(len(X))[start : start + game.block] for start in range(0, len(X), game.block)]
    n_threads = threads.count_threads(n_jobs, _STEPS_PER_PAIR * len(X) * len(fitted.trees))
    with progress(n_repeats * len(X), "Sharing out") as bar:
        for repeat in range(n_repeats):

            def play(rows: range, repeat: int = repeat) -> Array:
                gains = game.gains(rows, repeat) * game.shares[rows]
                credits[:, rows.start : rows.stop] += gains / n_repeats
                bar.update(len(rows))
                return gains.sum(axis=1)

            by_repeat[:, repeat] = sum(threads.run(play, blocks, n_threads))
    return Importance(
        feature_names=players.names,
        importances_mean=by_repeat.mean(axis=1),
        standard_error=row_error(credits, game.shares),
        error_covers="the evaluation rows and the orders",
        importances=by_repeat,
        replicates="orders",
        measure="Shapley share of the loss",
        loss=name,
        averaging="whole model",
        baseline=loss.mean(loss(fitted.trees.average(X, fitted.vote, n_jobs))),
    )


class _Game:
    """Reveals the players of some rows in random orders."""

    def __init__(
        self, model: MemberView, X: Array, loss: Loss, player_of: Array, seed: int
    ) -> None:
        self.trees, self.vote, self.X, self.loss = model.trees, model.vote, X, loss
        self.player_of, self.n_players, self.seed = player_of, int(player_of.max()) + 1, seed
        self.kind = self.trees.step_for(X)
        weights = np.ones(len(X)) if loss.weights is None else loss.weights
        self.shares = weights / weights.sum()
        self.ends = self.shares.cumsum()[:-1]
        cells = _DONORS * (self.n_players + 2) * model.width
        self.block = min(_ROWS_AT_ONCE, max(1, _CELLS_AT_ONCE // cells))

    def gains(self, rows: range, repeat: int) -> Array:
        """The fall in each row's loss as each player joins: players × rows."""
        rng = np.random.default_rng([self.seed, _PURPOSE, repeat // 2, rows.start])
        turns = rng.permuted(np.tile(np.arange(1, self.n_players + 1), (len(rows), 1)), axis=1)
        # Every other order is the last one reversed, so that early and late turns balance.
        turns = self.n_players + 1 - turns if repeat % 2 else turns
        donors = np.searchsorted(
            self.ends, rng.random((2, len(rows) * _DONORS))[repeat % 2], "right"
        )
        each = self._predictions(rows, donors, turns)
        # The loss of a mean over few donors is too high by its variance, which this takes out.
        apart = self._losses(rows, each).mean(axis=1)
        losses = (_DONORS * self._losses(rows, each.mean(axis=1)) - apart) / (_DONORS - 1)
        return np.take_along_axis(losses[:, :-1] - losses[:, 1:], turns - 1, axis=1).T

    def _predictions(self, rows: range, donors: Array, turns: Array) -> Array:
        """Rows × donors × players known × columns."""
        pairs = np.repeat(rows, _DONORS), donors, np.repeat(turns, _DONORS, axis=0), self.player_of
        mixtures = self.X, *(frozen(each, np.uint32) for each in pairs)
        steps = np.zeros((len(donors), self.n_players + 2, self.trees.width))
        work, n_trees = orders.allocate(*steps.shape[1:]), len(self.trees)
        for span in threads.spans(n_trees, _STEPS_PER_PAIR * len(donors) * n_trees, 1):
            packed = self.trees[span].packed
            orders.add_steps(packed, self.kind, self.vote, mixtures, 1 / n_trees, work, steps)
        each = self.trees.widen(steps[:, :-1].cumsum(axis=1))
        return each.reshape(len(rows), _DONORS, *each.shape[1:])

    def _losses(self, rows: range, predictions: Array) -> Array:
        flat = predictions.reshape(-1, predictions.shape[-1])
        losses = self.loss(flat, np.repeat(rows, len(flat) // len(rows)))
        return losses.reshape(predictions.shape[:-1])
