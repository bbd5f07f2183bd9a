"""Each explorable figure answers its controls with the package's values."""

import importlib
import inspect
import pkgutil
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from figures.chapters import explorable
from figures.explorable.parts import Bars, Explorable, Lines, Points

pytestmark = pytest.mark.site

FUNCTIONS = [
    function
    for module in pkgutil.iter_modules(explorable.__path__, f"{explorable.__name__}.")
    for _, function in inspect.getmembers(importlib.import_module(module.name), inspect.isfunction)
    if function.__annotations__.get("return") is Explorable
]
every_figure = pytest.mark.parametrize(
    ("experiment", "function"),
    [
        pytest.param(f.__annotations__["result"].__module__.rpartition(".")[2], f, id=f.__name__)
        for f in FUNCTIONS
    ],
)


@pytest.fixture
def open_figure(visit, outcome_of, experiment, function):
    def open_it(*view, **options):
        outcome = outcome_of(experiment)
        page = visit(outcome.record.chapter.replace(".qmd", ".html"), *view, **options)
        root = page.locator(f"[data-figure='{function.__module__}.{function.__name__}']")
        return function(outcome.result), root

    return open_it


def assert_shows(root, figure):
    """Compare the readouts, and the place of every mark on its axes, with `figure` at its start."""
    readouts = [format(figure.at_start(r.value), "z" + r.format) for r in figure.readouts]
    expect(root.locator(".readouts dd")).to_have_text([r.replace("-", "−") for r in readouts])
    for svg, panel in zip(root.locator("svg").all(), figure.panels, strict=True):
        frame = svg.locator(".axes path").first.evaluate(BOX)
        for group, mark in zip(svg.locator(".marks > g").all(), panel.marks, strict=True):
            if isinstance(mark, Lines | Points | Bars):
                x, y = expected_places(figure, mark)
                drawn = np.reshape(group.evaluate(PLACES), (-1, 2))
                across = frame["x"] + frame["width"] * share(panel.x, x)
                down = frame["y"] + frame["height"] * (1 - share(panel.y, y))
                np.testing.assert_allclose(drawn, np.column_stack([across, down]), atol=0.5)


BOX = "path => DOMRect.fromRect(path.getBBox()).toJSON()"
PLACES = """group => [...group.children].flatMap(shape => {
  if (shape.points) return [...shape.points].flatMap(point => [point.x, point.y]);
  const {x, y, width, height} = shape.getBBox();
  return [x + width / 2, shape.tagName === "rect" ? y : y + height / 2];
})"""


def expected_places(figure, mark):
    x, y = (np.atleast_1d(figure.at_start(values)) for values in (mark.x, mark.y))
    if isinstance(mark, Bars):
        return x, np.maximum(y, 0)
    first = figure.at_start(mark.first)
    if isinstance(mark, Lines):
        return (values[:first].ravel() for values in np.broadcast_arrays(x, np.atleast_2d(y)))
    x, y, radius = (v[:first] for v in np.broadcast_arrays(x, y, figure.at_start(mark.radius)))
    return x[radius > 0], y[radius > 0]


def share(axis, values):
    warp = np.log if axis.log else np.asarray
    low, high = warp(axis.limits)
    return (warp(values) - low) / (high - low)


def moved(figure, name, index):
    sliders = [replace(s, start=s.values[index]) if s.name == name else s for s in figure.sliders]
    return replace(figure, sliders=sliders)


@every_figure
def test_keyboard_moves_every_slider(open_figure):
    figure, root = open_figure()
    expect(root.locator(".still")).to_be_hidden()
    assert_shows(root, figure)
    for slider in figure.sliders:
        for key, index in (("End", -1), ("Home", 0), ("ArrowRight", 1)):
            root.get_by_role("slider", name=slider.label, exact=True).press(key)
            figure = moved(figure, slider.name, index)
            assert_shows(root, figure)
        if slider.button:
            root.get_by_role("button", name=slider.button).press("Enter")
            figure = moved(figure, slider.name, 2)
            assert_shows(root, figure)


@every_figure
def test_touch_moves_every_slider_and_steers_panels(open_figure):
    figure, root = open_figure(375, has_touch=True)
    for slider in figure.sliders:
        track = root.locator(f"input[name='{slider.name}']")
        track.tap(position={"x": track.bounding_box()["width"] - 2, "y": 16})
        figure = moved(figure, slider.name, -1)
        assert_shows(root, figure)
    for svg, panel in zip(root.locator("svg").all(), figure.panels, strict=True):
        if panel.x.steers:
            svg.tap(position={"x": 1, "y": svg.bounding_box()["height"] - 1})
            figure = moved(moved(figure, panel.x.steers, 0), panel.y.steers, 0)
            assert_shows(root, figure)


@every_figure
def test_still_picture_stands_in_without_scripts_and_in_print(open_figure):
    _, root = open_figure(java_script_enabled=False)
    expect(root.locator("img:visible")).to_have_count(1)
    _, root = open_figure()
    root.page.emulate_media(media="print")
    expect(root.locator("img:visible")).to_have_count(1)
    expect(root.locator(".stage")).to_be_hidden()


def test_floor_agrees_with_the_formula_by_hand(visit):
    root = visit("chapters/02-averaging.html").locator("#fig-explore-floor")
    root.locator("input[name='rho']").press("End")
    root.locator("input[name='B']").fill("1")
    expect(root.locator(".sliders b")).to_have_text(["2", "0.90"])
    expect(root.locator(".readouts dd")).to_have_text(["0.950", "0.900", "0.050"])


def drag(page, start, step, n_steps=10):
    """Move one finger across the screen, as the browser's own gestures see it."""
    session = page.context.new_cdp_session(page)
    for k in range(n_steps + 1):
        point = {"x": start[0] + k * step[0], "y": start[1] + k * step[1]}
        event = {"type": "touchMove" if k else "touchStart", "touchPoints": [point]}
        session.send("Input.dispatchTouchEvent", event)
        page.evaluate("new Promise(requestAnimationFrame)")
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def centre(element):
    element.evaluate("one => one.scrollIntoView({block: 'center', behavior: 'instant'})")
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_scroll_only_scrolls_and_a_sideways_drag_steers(visit):
    page = visit("chapters/02-averaging.html", 375, has_touch=True)
    root = page.locator("#fig-explore-floor")
    x, y = centre(root.locator("svg.steers"))
    expect(root.locator(".readouts")).to_be_in_viewport(ratio=1)
    drag(page, (x, y), (12, 0))
    expect(setting := root.locator(".sliders b").first).not_to_have_text("10")
    steered, top = setting.inner_text(), page.evaluate("scrollY")
    drag(page, (x - 60, y), (1, -15))
    assert page.evaluate("scrollY") > top + 50
    assert setting.inner_text() == steered


def test_a_ring_follows_a_finger(visit):
    page = visit("chapters/06-neighbours.html", 375, has_touch=True)
    svg = page.locator("svg.steers-both").first
    start, top = centre(svg.locator(".hollow").last), page.evaluate("scrollY")
    drag(page, start, (0, -7))
    assert page.evaluate("scrollY") == top
    assert svg.locator(".hollow").last.bounding_box()["y"] < start[1] - 40


def test_a_button_says_when_it_will_start_again(visit):
    root = visit("chapters/03-bagging.html").locator(".explorable:has(button)").first
    root.get_by_role("slider").first.press("End")
    root.get_by_role("button", name="Start again").click()
    expect(root.locator(".sliders b").first).to_have_text("1")


def test_after_back_the_readouts_agree_with_the_sliders(visit):
    page = visit("chapters/02-averaging.html")
    root = page.locator("#fig-explore-floor")
    root.locator("input[name='rho']").press("End")
    page.locator(".nav-page-next a").click()
    page.wait_for_url("**/03-bagging.html")
    page.go_back()
    rho = root.locator("input[name='rho']").get_attribute("aria-valuetext")
    expect(root.locator(".readouts dd").nth(1)).to_have_text(rho + "0")
    assert (rho == "0.90") == root.locator("input[name='rho']").evaluate("i => i.value === i.max")
