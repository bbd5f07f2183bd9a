"""Find links that lead nowhere within a rendered site."""

import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup


def broken_links(pages: dict[Path, BeautifulSoup]) -> Iterator[tuple[Path, str]]:
    """Yield each page with a fault in its links or labels, and the fault."""
    ids = {path: [tag["id"] for tag in page.select("main [id]")] for path, page in pages.items()}
    for path, page in pages.items():
        for link in page.select("main a[href]"):
            address = urlsplit(str(link["href"]))
            if address.scheme:
                continue
            target = Path(os.path.normpath(path.parent / address.path)) if address.path else path
            fragment = unquote(address.fragment)
            if not target.exists() or (fragment and fragment not in ids.get(target, ())):
                yield path, f"a broken link: {link['href']}"

    owners: dict[str, Path] = {}
    for path in pages:
        for label in map(str, ids[path]):
            if label.startswith(("sec-", "fig-", "tbl-", "eq-", "exr-", "lst-", "source-")):
                if label in owners:
                    yield path, f"the label {label} is also used in {owners[label].stem}"
                owners[label] = path
