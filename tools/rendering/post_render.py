"""After Quarto renders: check each page, finish it, and fail the render on any fault."""

import gc
import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from bs4 import BeautifulSoup

from tools.checking import page_checks
from tools.checking.links import broken_links
from tools.paths import GENERATED, ROOT, WEB_ASSETS
from tools.rendering import landmarks, mathematics, provenance, search_index


def bring_in_drawings(page: BeautifulSoup, path: Path, site: Path) -> None:
    """Copy the drawings that `page` shows into the site, and link to them relatively."""
    folder = site / "generated/figures"
    folder.mkdir(parents=True, exist_ok=True)
    for selector, attribute in ((".drawing img", "src"), (".drawing source", "srcset")):
        for element in page.select(selector):
            copy = shutil.copy(GENERATED / "figures" / Path(str(element[attribute])).name, folder)
            element[attribute] = os.path.relpath(copy, path.parent)


def drop_random_ids(page: BeautifulSoup) -> None:
    """Remove the ids that Jupyter invents for cells, so that two builds are identical."""
    for cell in page.find_all("div", class_="cell", id=re.compile("^[0-9a-f]{8}$")):
        del cell["id"]


def finish_site(site: Path, paths: list[Path], *, whole_book: bool) -> Iterator[tuple[Path, str]]:
    """Complete the rendered pages in place, and yield each fault with its page."""
    for assets in (WEB_ASSETS, ROOT / "theme/assets"):
        shutil.copytree(assets, site / "assets", dirs_exist_ok=True)
    experiments = provenance.experiments()
    pages = {path: BeautifulSoup(path.read_text("utf-8"), "html.parser") for path in paths}
    for path, page in pages.items():
        faults = list(page_checks.faults(page, whole_book=whole_book))
        untraced = sorted(set(provenance.describe_numbers(page, experiments)))
        if whole_book:
            faults += untraced
        elif untraced:
            print("Unless another page sees to it:", *untraced, sep="\n  ")
        provenance.fold_in_sources(page)
        provenance.fill_index(page, experiments)
        faults += mathematics.typeset(page)
        bring_in_drawings(page, path, site)
        landmarks.mend(page)
        drop_random_ids(page)
        path.write_text(str(page), encoding="utf-8")
        yield from ((path, fault) for fault in faults)
    if whole_book:
        yield from broken_links(pages)


def main() -> None:
    gc.disable()  # Every page stays in memory, and searching them for garbage doubles the time.
    site = ROOT / os.environ["QUARTO_PROJECT_OUTPUT_DIR"]
    outputs = [ROOT / name for name in os.environ["QUARTO_PROJECT_OUTPUT_FILES"].splitlines()]
    whole_book = bool(os.environ.get("QUARTO_PROJECT_RENDER_ALL"))
    paths = [path for path in outputs if path.suffix == ".html"]
    faults = [
        f"{path.relative_to(site).with_suffix('.qmd')}: {fault}"
        for path, fault in (finish_site(site, paths, whole_book=whole_book) if paths else ())
    ]
    search_index.spell_out_formulas(site, paths)
    if faults:
        sys.exit("\n".join(["The book has faults:", *dict.fromkeys(faults)]))


if __name__ == "__main__":
    main()
