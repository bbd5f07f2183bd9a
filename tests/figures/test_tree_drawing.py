"""The drawn tree is the fitted tree."""

import numpy as np
from matplotlib.figure import Figure

from ensembles import DecisionTreeRegressor
from ensembles.publishing import style
from figures.trees import Node, diagram, draw_tree, leaf_boxes

X = np.random.default_rng(0).random((60, 2))
MODEL = DecisionTreeRegressor(max_depth=4, random_state=0).fit(X, X[:, 0] * X[:, 1])


def test_each_row_lies_in_the_box_of_its_leaf_alone():
    for leaf, box in leaf_boxes(MODEL.tree_, np.array([[0, 1], [0, 1]])):
        inside = ((box[:, 0] < X) & (box[:, 1] >= X)).all(axis=1)
        np.testing.assert_array_equal(inside, MODEL.apply(X) == leaf)


def test_children_are_drawn_one_level_down_and_on_their_own_side():
    tree, ax = MODEL.tree_, Figure().subplots()
    names = [str(node) for node in range(tree.node_count)]
    draw_tree(ax, diagram(tree, names, [style.TREE] * len(names)))
    places = {text.get_text(): text.xy for text in ax.texts}
    x, y = np.array([places[name] for name in names]).T
    np.testing.assert_array_equal(y, tree.depth)
    splits = tree.feature >= 0
    assert np.all(x[tree.children_left[splits]] < x[splits])
    assert np.all(x[tree.children_right[splits]] > x[splits])


def test_a_lone_leaf_has_no_branches():
    ax = Figure().subplots()
    draw_tree(ax, Node("leaf"))
    assert {text.get_text() for text in ax.texts} == {"leaf"}
    assert not ax.lines
