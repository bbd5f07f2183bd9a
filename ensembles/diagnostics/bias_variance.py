"""A learner's bias and variance, and its members' correlation, over simulated training sets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone

from ensembles.datasets import RegressionProblem
from ensembles.replication import jackknife, replicate_batches


@dataclass(frozen=True, eq=False, repr=False)
class BiasVariance:
    """The terms of a learner's squared error, measured from the true function.

    Names ending in ``_at`` hold one value for each input; the others are means over the inputs.
    Add the variance of the noise to `error` for the error against new responses.

    Attributes
    ----------
    sizes : tuple of int
        The numbers of members behind `variance_by_size` and `error_by_size`.
    n_members : int
        1 for a learner that is no ensemble.
    errors : ndarray of shape (n_sets,)
        The mean squared error of the fit to each training set.
    """

    sizes: tuple[int, ...]
    n_members: int
    errors: np.ndarray
    # One row for each batch of training sets, so that memory does not grow with their number.
    _counts: np.ndarray
    _sums: np.ndarray  # of deviations from the truth: batches × (sizes, then all members) × inputs
    _squares: np.ndarray
    _spreads: np.ndarray  # of the members' variance about their own mean: batches × inputs

    @property
    def n_sets(self) -> int:
        """The number of training sets."""
        return int(self._counts.sum())

    @property
    def bias_at(self) -> np.ndarray:
        """The mean prediction minus the truth."""
        return self._mean(self._sums[:, -1])

    @property
    def variance_at(self) -> np.ndarray:
        """The variance of the prediction, over training sets and the learner's own randomness."""
        return self._variance(-1)

    @property
    def error(self) -> float:
        """The mean squared distance from the truth: `squared_bias` plus `variance`."""
        return float(self._mean(self._squares[:, -1]).mean())

    @property
    def variance(self) -> float:
        """The mean of `variance_at`."""
        return float(self.variance_at.mean())

    @property
    def squared_bias(self) -> float:
        """The squared bias, less the part that a finite number of training sets adds to it."""
        return self.error - self.variance

    @property
    def spread(self) -> float:
        """(1 − ρ)σ², the variance among members fitted to the same training set."""
        if self.n_members < 2:
            raise ValueError("This term needs an ensemble with at least two members.")
        return float(self._mean(self._spreads).mean())

    @property
    def floor(self) -> float:
        """ρσ², the variance that infinitely many members would leave."""
        return self.variance - self.spread / self.n_members

    @property
    def member_variance(self) -> float:
        """σ², the variance of a single member."""
        return self.floor + self.spread

    @property
    def member_error(self) -> float:
        """The error of a single member, whose bias is the ensemble's."""
        return self.squared_bias + self.member_variance

    @property
    def correlation(self) -> float:
        """ρ, as `floor` over `member_variance`: each input counts in proportion to its σ²."""
        return self.floor / self.member_variance

    @property
    def variance_by_size(self) -> np.ndarray:
        """The variance of the average of the first B members, for each B in `sizes`."""
        return self._variance(slice(-1)).mean(axis=1)

    @property
    def error_by_size(self) -> np.ndarray:
        """The error of the average of the first B members, for each B in `sizes`."""
        return self._mean(self._squares[:, :-1]).mean(axis=1)

    def standard_error(self, term: str) -> Any:
        """Return the Monte Carlo standard error of the property named `term`."""
        return paired(lambda study: getattr(study, term), self)[1]

    def _mean(self, totals: np.ndarray) -> np.ndarray:
        return totals.sum(axis=0) / self.n_sets

    def _variance(self, which: int | slice) -> np.ndarray:
        mean, square = self._mean(self._sums[:, which]), self._mean(self._squares[:, which])
        return (square - mean**2) * self.n_sets / (self.n_sets - 1)

    def _only(self, batches: np.ndarray) -> BiasVariance:
        kept = np.repeat(np.isin(np.arange(len(self._counts)), batches), self._counts)
        totals = self._counts, self._sums, self._squares, self._spreads
        return BiasVariance(
            self.sizes, self.n_members, self.errors[kept], *(total[batches] for total in totals)
        )


def paired(statistic: Callable[..., ArrayLike], *studies: BiasVariance) -> tuple[Any, Any]:
    """Return a function of one or more studies, and its Monte Carlo standard error.

    Studies run with one seed share their training sets, and the error takes that into account:
    ``paired(lambda tree, bag: bag.variance / tree.variance, tree, bag)``.
    """
    if len({study.n_sets for study in studies}) != 1:
        raise ValueError("Paired studies need the same number of training sets.")
    return jackknife(
        lambda batches: statistic(*(study._only(batches) for study in studies)),
        np.arange(len(studies[0]._counts)),
    )


def bias_variance(
    learner: Any,
    problem: RegressionProblem,
    X: ArrayLike,
    *,
    n_rows: int,
    n_sets: int,
    seed: int | Sequence[int] = 0,
    sizes: Sequence[int] = (),
    n_jobs: int | None = -1,
    prefer: str = "threads",
) -> BiasVariance:
    """Fit a regressor to many fresh training sets and split its error at the inputs `X`.

    Parameters
    ----------
    learner : regressor
        Any with scikit-learn's interface. It is copied, and each fit gets a new ``random_state``.
        One with ``predict_members``, as our ensembles have, also yields σ² and ρ.
    problem : RegressionProblem
        Supplies the training sets and the true function.
    X : array-like of shape (n_inputs, n_features)
        Where the predictions are compared with the truth.
    n_rows, n_sets : int
        The size of a training set, and how many are drawn (at least 3).
    seed : int or sequence of int, default=0
        Equal seeds give every learner the same training sets; see `paired`.
    sizes : sequence of int, default=()
        Numbers of members at which to measure the ensemble as well.
    n_jobs : int, default=-1
        The number of workers, which share out the training sets. It changes no result.
    prefer : {'threads', 'processes'}, default='threads'
        The kind of worker. Processes suit many thousands of small fits.

    Returns
    -------
    BiasVariance

    Examples
    --------
    >>> from ensembles import BaggingRegressor
    >>> from ensembles.datasets import SineJump
    >>> sine = SineJump()
    >>> bag = bias_variance(BaggingRegressor(), sine, sine.grid(50), n_rows=100, n_sets=300)
    >>> print(f"{bag.variance:.2f} ± {bag.standard_error('variance'):.3f}")
    0.06 ± 0.001
    """
    if n_sets < 3:
        raise ValueError(f"A variance and its error need at least 3 training sets, not {n_sets}.")
    if not isinstance(problem, RegressionProblem):
        raise TypeError(f"The problem must be a RegressionProblem, not {type(problem).__name__}.")
    inputs, sizes = np.asarray(X, dtype=float), tuple(sizes)
    if inputs.ndim != 2:
        raise ValueError(f"X must have one row for each input, not the shape {inputs.shape}.")
    truth = problem.truth(inputs)

    def measure(generators: list[np.random.Generator]) -> tuple[Any, ...]:
        fit = _refitter(learner)
        sums, squares = np.zeros((2, len(sizes) + 1, len(truth)))
        spreads, errors = np.zeros(len(truth)), []
        for rng in generators:
            members = _members(fit(*problem.sample(n_rows, rng), rng), inputs)
            deviations = _averages(members, sizes) - truth
            squared = deviations**2
            sums += deviations
            squares += squared
            errors.append(squared[-1].sum() / len(truth))
            if len(members) > 1:
                spreads += members.var(axis=0, ddof=1)
        return len(members), errors, len(generators), sums, squares, spreads

    n_members, errors, *totals = zip(
        *replicate_batches(measure, n_sets, seed, n_jobs=n_jobs, prefer=prefer), strict=True
    )
    return BiasVariance(sizes, n_members[0], np.concatenate(errors), *map(np.array, totals))


def _refitter(learner: Any) -> Callable[[np.ndarray, np.ndarray, np.random.Generator], Any]:
    """A private copy of `learner` to fit again and again: cloning costs more than a small fit."""
    model = clone(learner)
    parts = [model, *(part for part in model.get_params().values() if hasattr(part, "get_params"))]
    settings = {"n_jobs": 1, "warm_start": False}
    for part in parts:
        part.set_params(**{name: settings[name] for name in settings if name in vars(part)})
    seeded = [part for part in parts if hasattr(part, "random_state")]

    def fit(X: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> Any:
        for part in seeded:
            part.random_state = int(rng.integers(2**31))
        return model.fit(X, y)

    return fit


def _members(model: Any, X: np.ndarray) -> np.ndarray:
    if hasattr(model, "predict_members"):
        return model.predict_members(X)
    return model.predict(X)[None]


def _averages(members: np.ndarray, sizes: tuple[int, ...]) -> np.ndarray:
    """The mean of the first B members for each B in `sizes`, and last the mean of all."""
    if not all(1 <= size <= len(members) for size in sizes):
        raise ValueError(f"The sizes must lie between 1 and {len(members)}, not {sizes}.")
    return np.array([members[:size].sum(axis=0) / size for size in (*sizes, len(members))])
