"""No page types a result."""

import pytest

from tools.cells import pages
from tools.checking.typed_numbers import typed_numbers


@pytest.mark.parametrize("page", pages(), ids=lambda page: page.name)
def test_page_types_no_result(page):
    typed = typed_numbers(page.read_text("utf-8"))
    assert not typed, "\n".join(f"{page}:{line}: {digits} is typed" for line, digits in typed)
