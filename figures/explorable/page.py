"""Put an explorable figure on a page."""

from collections.abc import Callable

from ensembles.ledger.markup import Markdown
from ensembles.publishing.page import both_formats, draw_for_both
from figures.explorable.parts import Explorable
from figures.explorable.payload import payload
from figures.explorable.still import still


def explore[T](function: Callable[[T], Explorable], result: T, *, alt: str) -> Markdown:
    """Show `function(result)`, with a still picture for print and for readers without scripts."""
    explorable = function(result)
    pictures, image = draw_for_both(function.__name__, still, explorable, alt)
    return both_formats(
        f'<div class="explorable" data-figure="{function.__module__}.{function.__name__}">'
        f'<div class="still">{pictures}</div>'
        f'<script type="application/json">{payload(explorable)}</script></div>',
        image,
    )
