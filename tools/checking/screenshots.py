"""Photograph a rendered page in slices, light and dark, at desktop and phone width."""

import argparse
import io
import shutil
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from tools.checking.browser import SCHEMES, WIDTHS, chromium, serve, unfold, window
from tools.paths import GENERATED, ROOT

SLICE_HEIGHT = 1300
SHEET_WIDTH = 1300
GUTTER = 20


def sheets(page: Page) -> Iterator[Image.Image]:
    """Cut the page into slices, and lay as many side by side as fit on one sheet."""
    width, height = page.evaluate(
        "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    )
    across = max(SHEET_WIDTH // (width + GUTTER), 1)
    tops = range(0, height, SLICE_HEIGHT)
    for first in range(0, len(tops), across):
        sheet = Image.new("RGB", (across * (width + GUTTER) - GUTTER, SLICE_HEIGHT), "grey")
        for column, top in enumerate(tops[first : first + across]):
            photograph = page.screenshot(
                full_page=True, clip={"x": 0, "y": top, "width": width, "height": SLICE_HEIGHT}
            )
            sheet.paste(Image.open(io.BytesIO(photograph)), (column * (width + GUTTER), 0))
        yield sheet


def main() -> None:
    views = {f"{scheme}-{width}": (width, scheme) for scheme, width in product(SCHEMES, WIDTHS)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path, help="for example chapters/03-bagging.qmd")
    parser.add_argument("--views", nargs="+", choices=views, default=["light-1280", "dark-375"])
    arguments = parser.parse_args()

    name = arguments.page.with_suffix(".html")
    renders = [site / name for site in ROOT.glob("_book*") if (site / name).exists()]
    if not renders:
        parser.error(f"{arguments.page} has not been rendered: make page PAGE={arguments.page}")
    newest = max(renders, key=lambda path: path.stat().st_mtime)
    folder = GENERATED / "screenshots" / name.stem
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)

    with serve(newest.parents[len(name.parts) - 1]) as address, chromium() as browser:
        for view in arguments.views:
            page = window(browser, *views[view]).new_page()
            page.goto(address + name.as_posix())
            unfold(page)
            for number, sheet in enumerate(sheets(page), 1):
                sheet.save(path := folder / f"{view}-{number}.png")
                print(path)


if __name__ == "__main__":
    main()
