"""No block of a page is missed, and a traceback points at the page's own line."""

from tools.checking.examples import examples

PAGE = """\
```sh
make
```
```python
first
```
````markdown
```{python}
cell
```
````
1. In a list:
   ```python
   second
   ```
"""


def test_blocks_are_found_on_their_lines(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(PAGE)
    assert examples(page) == ["\n" * 4 + "first\n", "\n" * 13 + "second\n"]
    assert examples(page, "{python}") == ["\n" * 8 + "cell\n"]
