"""Typed numbers are found in prose, mathematics and cells, and marked ones pass."""

import pytest

from tools.checking.typed_numbers import typed_numbers


def cell(code):
    return f"```{{python}}\n{code}\n```"


@pytest.mark.parametrize(
    ("text", "digits"),
    [
        ("The variance is 0.130.", "0.130"),
        ("We grow 200 trees", "200"),
        ("It keeps 63.2% of them", "63.2%"),
        ("a gap of −.02", ".02"),
        ("depth 3", "3"),
        ("one tree 10.14", "10.14"),
        ("| Bag | 4.40 |", "4.40"),
        ("## Why 10,000 runs {#sec-10}", "10,000"),
        ('::: {.callout-tip title="Use 500 trees"}', "500"),
        (r"$\rho\approx0.45$", "0.45"),
        (r"$`{python} a.plain` + \given{0.3} = 12$", "12"),
        ("[1]{.given} or [4.71](a.html) [@breiman1996]", "4.71"),
    ],
)
def test_a_typed_number_is_found_on_its_line(text, digits):
    assert typed_numbers(f"{cell('x = 0.5')}\n\n{text}\n") == [(5, digits)]


@pytest.mark.parametrize(
    ("code", "digits"),
    [
        ('table(["Model"], [["0.063"]])', "0.063"),
        ('show(f, r, alt=f"{r.a} falls to 0.063")', "0.063"),
        ("x = Number(0.063)", "Number(0.063)"),
        ("#| lst-cap: An error of 4.40.", "4.40"),
        ("print(error)  # 4.40\n#| echo: true", "4.40"),
    ],
)
def test_a_number_typed_in_a_cell_is_found(code, digits):
    assert typed_numbers(cell(code)) == [(2, digits)]


@pytest.mark.parametrize(
    "text",
    [
        "`{python} sine.by_size[10]` and `max_depth=30`",
        r"[0.3]{.given}, $\given{1{,}000}$ and [$x = 0.5$]{.given}",
        r"$x_{12}^2 + \frac12 + \log_2 n$ and x1, R²",
        "$$\n1 - 1/n\n$$ {#eq-63}",
        "Friedman 1, 2 and 3 [@breiman2001, p. 12], Table 2 of @breiman1996",
        "1. First\n2. [Second](https://example.org/10.1214)",
        cell('table(["Friedman 1"], [[r.by["0.5"], f"{r.a:>12}"]])'),
        cell("#| echo: true\nprint(f'{0.5 * 200:.2f}')"),
    ],
)
def test_marked_numbers_and_names_pass(text):
    assert typed_numbers(text) == []
