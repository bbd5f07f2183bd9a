"""The search index spells formulas out in plain text."""

import json

import pytest
from bs4 import BeautifulSoup

from tools.rendering import mathematics
from tools.rendering.search_index import spell_out_formulas

FORMULAS = {
    r"\rho\sigma^2 + \frac{1-\rho}{B}": "ρσ² + (1 − ρ)/B",
    r"\operatorname{Var}(\bar T_B) &lt; \sqrt{n_1 + 1}": "Var(T̄_B) &lt; √(n₁ + 1)",
    r"\operatorname{Var} f_j = -1": "Var fⱼ = −1",
    r"\sum_{b=1}^B w_b": "∑_(b=1)^B w_b",
    r"\begin{aligned} a &= \underbrace{b^c}_{\text{gain}} \\ &= 2 \end{aligned}": (
        "a = b^c [gain] = 2"
    ),
    r"\operatorname{PI}_j": "PIⱼ",
    "x_1": "x₁",
}


@pytest.fixture(scope="module")
def entries(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    spans = "".join(f'<span class="tex display">{tex}</span>' for tex in FORMULAS)
    page = BeautifulSoup(spans.replace("&=", "&amp;="), "html.parser")
    assert mathematics.typeset(page) == []
    (site / "one.html").write_text(str(page), encoding="utf-8")
    texts = [("one.html#a", f"So {tex}, then.") for tex in FORMULAS]
    texts += [("one.html", "max_1 and x_10"), ("other.html", "x_1")]
    index = [{"href": href, "section": "", "text": text} for href, text in texts]
    (site / "search.json").write_text(json.dumps(index))
    spell_out_formulas(site, [site / "one.html"])
    return [entry["text"] for entry in json.loads((site / "search.json").read_text("utf-8"))]


def test_formulas_read_as_text(entries):
    assert entries[:-2] == [f"So {text}, then." for text in FORMULAS.values()]


def test_code_and_other_pages_are_left_alone(entries):
    assert entries[-2:] == ["max_1 and x_10", "x_1"]


def test_a_first_page_without_an_index_is_no_fault(tmp_path):
    (tmp_path / "one.html").write_text("<main></main>")
    spell_out_formulas(tmp_path, [tmp_path / "one.html"])
    assert not (tmp_path / "search.json").exists()
