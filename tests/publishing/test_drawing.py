"""The palette, and the drawings made with it."""

import re
from itertools import combinations

import numpy as np
import pytest
from matplotlib.colors import to_rgb

from ensembles.ledger import Number
from ensembles.publishing import style, svg
from ensembles.publishing.page import table
from ensembles.publishing.paths import THEME

GROUPS = {
    "models": [style.TRUTH, style.DATA, style.TREE, style.FOREST, style.RIVAL],
    "errors": [style.ERROR, style.BIAS, style.VARIANCE, style.CORRELATION, style.NOISE],
    "rows": [style.TRAIN, style.OUT_OF_BAG, style.TEST, style.CROSS_VALIDATION],
    "features": [style.SIGNAL, style.COPY, style.NOISE],
    "measures": [
        style.IMPURITY,
        style.CORRECTED_IMPURITY,
        style.PERMUTATION,
        style.OOB_PERMUTATION,
        style.CONDITIONAL,
        style.DROP_COLUMN,
    ],
    "categories": style.CATEGORIES,
}
# Machado, Oliveira and Fernandes (2009) at full severity, on linear RGB.
VISIONS = {
    "typical": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
ON_DARK = dict(style.HUES.values())


def linear(colour):
    rgb = np.array(to_rgb(colour))
    return np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)


def lab(colour, vision):
    seen = np.clip(VISIONS[vision] @ linear(colour), 0, 1)
    x, y, z = np.cbrt(TO_XYZ @ seen / TO_XYZ.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("dark", [False, True])
@pytest.mark.parametrize("group", GROUPS)
def test_colours_of_a_group_differ_with_any_colour_vision(group, dark):
    colours = [ON_DARK[colour] if dark else colour for colour in GROUPS[group]]
    close = {
        (a, b, vision): distance
        for a, b in combinations(colours, 2)
        for vision in VISIONS
        if (distance := np.linalg.norm(lab(a, vision) - lab(b, vision))) < 15
    }
    assert close == {}


@pytest.mark.parametrize("side", [0, 1], ids=["light", "dark"])
def test_every_hue_stands_out_from_the_page(side):
    glare = {name: TO_XYZ[1] @ linear(pair[side]) + 0.05 for name, pair in style.HUES.items()}
    paper = glare.pop("paper")
    faint = {name for name, value in glare.items() if max(value / paper, paper / value) < 3}
    assert faint == {"grid"}


@pytest.mark.parametrize(("side", "sheet"), [(0, "light"), (1, "dark")])
def test_theme_and_figures_share_paper_and_ink(side, sheet):
    theme = dict(re.findall(r"\$([\w-]+): (#\w+);", (THEME / f"{sheet}.scss").read_text()))
    for variable, hue in {"body-bg": "paper", "body-color": "ink", "link-color": "blue"}.items():
        assert theme[variable] == style.HUES[hue][side]


def two_panels(colour):
    figure, axes = style.panels(2)
    for ax in axes:
        ax.plot([0, 1], [0, 1], "o-", color=colour, label=r"$\rho$")
        style.label_lines(ax)
    return figure


def test_drawing_is_reproducible_and_recoloured():
    first, second = (svg.draw(two_panels, style.TREE, narrow=False) for _ in range(2))
    assert first == second
    assert style.TREE in first.light
    assert ON_DARK[style.TREE] in first.dark
    assert not any(colour in first.dark for colour in ON_DARK)


def test_panels_stack_on_a_phone():
    for narrow, shape in ((False, (1, 2)), (True, (2, 1))):
        with style.drawing(narrow=narrow):
            assert two_panels(style.TREE).axes[0].get_gridspec().get_geometry() == shape


def test_colour_outside_the_palette_is_refused():
    with pytest.raises(ValueError, match="two_panels uses #ff0000"):
        svg.draw(two_panels, "red", narrow=False)


def test_bitmap_is_refused():
    def bitmap(values):
        figure, (ax,) = style.panels()
        ax.imshow(values)
        return figure

    with pytest.raises(ValueError, match="bitmap"):
        svg.draw(bitmap, np.eye(2), narrow=False)


def test_labels_of_lines_that_end_together_do_not_overlap():
    with style.drawing():
        figure, (ax,) = style.panels()
        for start in range(4):
            ax.plot([start, 1], label=f"line {start}")
        style.label_lines(ax)
        figure.draw_without_rendering()
        boxes = [text.get_window_extent() for text in ax.texts]
    assert len(boxes) == 4
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_table_refuses_bare_values_and_ragged_rows():
    assert "[0.50]{.num}" in table(["Model", "Error"], [["Tree", Number(0.5, ".2f")]])
    with pytest.raises(TypeError, match=r"bare value 0\.5"):
        table(["Model", "Error"], [["Tree", 0.5]])
    with pytest.raises(ValueError, match="rows of 2 cells"):
        table(["Model", "Error"], [["Tree"]])
