"""Formulas are typeset, and spelt out in plain text for the search index."""

from bs4 import BeautifulSoup

from tools.rendering import mathematics
from tools.rendering.plain_formulas import plain_formula
from tools.rendering.search_index import passages_of

FORMULAS = {
    r"\rho\sigma^2 + \frac{1-\rho}{B}": "ρσ² + (1 − ρ)/B",
    r"\operatorname{Var}(\bar T_B) &lt; \sqrt{n_1 + 1}": "Var(T̄_B) < √(n₁ + 1)",
    r"\operatorname{Var} f_j = -1": "Var fⱼ = −1",
    r"\sum_{b=1}^B w_b": "∑_(b=1)^B w_b",
    r"\begin{aligned} a &= \underbrace{b^c}_{\text{gain}} \\ &= 2 \end{aligned}": (
        "a = b^c [gain] = 2"
    ),
    r"\operatorname{PI}_j": "PIⱼ",
    "x_1": "x₁",
}


def typeset(html, details=None):
    page = BeautifulSoup(html, "html.parser")
    assert list(mathematics.typeset({"page": page}, lambda key: details or {})) == []
    return page


def test_formulas_read_as_text():
    spans = "".join(f'<span class="tex display">{tex}</span>' for tex in FORMULAS)
    page = typeset(spans.replace("&=", "&amp;="))
    assert [plain_formula(span.contents[0]) for span in page.contents] == list(FORMULAS.values())


def test_a_traced_number_keeps_its_key_and_leaves_the_formula_as_typed():
    html = r'<span class="tex inline">x = \traced{a_b.c_1}{1{,}000}</span>'
    page = BeautifulSoup(str(typeset(html, {"data-kind": "exact"})), "html.parser")
    assert page.annotation.get_text() == "x = 1{,}000"
    assert page.select_one(".traced[data-key='a_b.c_1'][data-kind=exact]").get_text() == "1,000"


def test_only_visible_text_is_searched_and_a_fold_out_is_a_passage():
    page = BeautifulSoup(
        """<main><h1>Trees</h1><p>Intro.</p><section id="s"><h2>Leaves</h2><p>One</p><p>two.</p>
        <details class="source"><summary>Code</summary>import</details>
        <details class="more"><summary>Aside</summary><p>Three.</p></details></section>
        <div id="refs" style="display: none">Breiman</div></main>""",
        "html.parser",
    )
    found = [(p["href"], p["title"], p["text"]) for p in passages_of(page, "a.html")]
    aside = f"a.html#{page.select_one('.more')['id']}"
    assert found == [
        ("a.html", "Trees", "Intro."),
        ("a.html#s", "Leaves", "One two."),
        (aside, "Aside", "Three."),
    ]
