"""Our Shapley values against shap's, on imported forests. `test_shap.py` runs this with shap."""

from fractions import Fraction

import numpy as np
import shap
from sklearn import ensemble

import ensembles


def compare(forest, X, background, tolerance):
    explainer = shap.TreeExplainer(forest, background)
    theirs = explainer.shap_values(X, check_additivity=False)
    ours = ensembles.shapley_values(forest, X, background)
    error = np.abs(ours.values - theirs).max() / np.abs(theirs).max()
    depth = max(tree.get_depth() for tree in forest.estimators_)
    print(f"{type(forest).__name__}, depth {depth}, {ours.method}: {error:.1e}")
    assert error < tolerance
    np.testing.assert_allclose(ours.base_value, explainer.expected_value, rtol=1e-6)


def in_fractions(tree, row, other=None):
    """One row's values with no rounding: path-dependent, or against one other row."""
    values, weights = [0] * len(row), [*map(Fraction, tree.weighted_n_node_samples)]

    def visit(node, path):
        feature = tree.feature[node]
        if feature >= 0:
            left, (q, s) = row[feature] <= tree.threshold[node], path.get(feature, (1, 1))
            for child, taken in (
                (tree.children_left[node], left),
                (tree.children_right[node], not left),
            ):
                share = weights[child] / weights[node]
                if other is not None:
                    share = int((other[feature] <= tree.threshold[node]) == (taken == left))
                visit(child, path | {feature: (q * share, s * int(taken))})
            return
        for j, (q, s) in path.items():
            product = np.array([Fraction(tree.value[node, 0, 0]) * (s - q)])
            for share, passes in (path[k] for k in path if k != j):
                product = np.convolve(product, [share, passes - share])
            values[j] += sum(term / (power + 1) for power, term in enumerate(product))

    visit(0, {})
    return np.array(values, float)


rng = np.random.default_rng(0)
X = rng.normal(size=(600, 12)).astype(np.float32).astype(float)
y = X[:, 0] * X[:, 1] + X[:, 2] + rng.normal(size=600)
gappy = np.where(rng.random(X.shape) < 0.1, np.nan, X)
rare = (rng.random((600, 25)) < 0.1) * np.abs(X[:, :1] + rng.normal(size=(600, 25))).round(2)
rare = rare.astype(np.float32).astype(float)
deep = ensemble.RandomForestRegressor(5, max_depth=60, random_state=0).fit(rare, y)
assert max(tree.get_depth() for tree in deep.estimators_) == 60
for forest, rows in [
    (ensemble.RandomForestRegressor(5, random_state=0).fit(X, y, rng.random(600)), X),
    (ensemble.RandomForestClassifier(5, random_state=0).fit(X, y > 0), X),
    (ensemble.ExtraTreesClassifier(5, random_state=0).fit(X, np.digitize(y, [-1, 0, 1])), X),
]:
    compare(forest, rows[:40], None, 1e-9)
    compare(forest, rows[:40], rows[-100:], 1e-5)  # shap keeps these in single precision
compare(ensemble.RandomForestRegressor(5, random_state=0).fit(gappy, y), gappy[:40], None, 1e-9)
# On paths this long shap's own rounding shows, so exact arithmetic says who is right.
compare(deep, rare[:40], None, 1e-7)
compare(deep, rare[:40], rare[-100:], 1e-5)
tree = max(deep.estimators_, key=lambda each: each.get_depth())
for background in (None, rare[-3:]):
    others = [None] if background is None else background
    exact = np.mean([in_fractions(tree.tree_, rare[0], other) for other in others], axis=0)
    ours = np.abs(ensembles.shapley_values(tree, rare[:1], background).values[0] - exact).max()
    theirs = np.abs(
        shap.TreeExplainer(tree, background).shap_values(rare[:1], check_additivity=False)[0]
        - exact
    ).max()
    print(f"from exact arithmetic: ours {ours:.1e}, shap's {theirs:.1e}")
    assert ours < 1e-14
