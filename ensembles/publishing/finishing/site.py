"""The site that Quarto has just written, as its post-render script sees it."""

import gc
import os
import re
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from bs4 import BeautifulSoup

from ensembles.publishing import fonts
from ensembles.publishing.finishing import landmarks, page_checks, provenance
from ensembles.publishing.finishing.links import broken_links
from ensembles.publishing.paths import GENERATED, THEME, WEB_ASSETS


class Site:
    """The rendered pages. `finish` them, change them further if need be, and `save` them."""

    def __init__(self) -> None:
        gc.disable()  # Every page stays in memory, and searching them for garbage doubles the time.
        self.folder = Path(os.environ["QUARTO_PROJECT_OUTPUT_DIR"]).resolve()
        self.is_whole = bool(os.environ.get("QUARTO_PROJECT_RENDER_ALL"))
        self.pages = {
            Path(name).resolve(): BeautifulSoup(Path(name).read_text("utf-8"), "html.parser")
            for name in os.environ["QUARTO_PROJECT_OUTPUT_FILES"].splitlines()
            if name.endswith(".html")
        }
        self.faults: list[tuple[Path, str]] = []

    def finish(self, sources: Iterable[Path]) -> None:
        """Check and complete each page. `sources` orders the index of numbers."""
        fonts.install_web_fonts()
        for assets in (WEB_ASSETS, THEME / "assets"):
            self.add_assets(assets)
        self.experiments = experiments = provenance.experiments(sources)
        for path, page in self.pages.items():
            faults = list(page_checks.faults(page, is_whole_site=self.is_whole))
            untraced = sorted(set(provenance.describe_numbers(page, experiments)))
            if self.is_whole:
                faults += untraced
            elif untraced:
                print("Unless another page sees to it:", *untraced, sep="\n  ")
            self.faults += [(path, fault) for fault in faults]
        for path, page in self.pages.items():
            provenance.fold_in_sources(page)
            depth = len(path.relative_to(self.folder).parts) - 1
            provenance.fill_index(page, experiments, "../" * depth)
            self._bring_in_drawings(page, path)
            landmarks.mend(page)
            _drop_random_ids(page)

    def add_assets(self, folder: Path) -> None:
        # Not the permissions: those of a read-only install would stop the next render.
        for file in filter(Path.is_file, folder.rglob("*")):
            target = self.folder / "assets" / file.relative_to(folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)

    def save(self) -> None:
        """Write the pages, and exit with a list of their faults if they have any."""
        for path, page in self.pages.items():
            path.write_text(str(page), encoding="utf-8")
        if self.is_whole:
            self.faults += broken_links(self.pages)
        lines = [
            f"{path.relative_to(self.folder).with_suffix('.qmd')}: {fault}"
            for path, fault in self.faults
        ]
        if lines:
            sys.exit("\n".join(["The site has faults:", *dict.fromkeys(lines)]))

    def _bring_in_drawings(self, page: BeautifulSoup, path: Path) -> None:
        """Copy the drawings that `page` shows into the site, and link to them relatively."""
        folder = self.folder / "generated/figures"
        folder.mkdir(parents=True, exist_ok=True)
        for selector, attribute in ((".drawing img", "src"), (".drawing source", "srcset")):
            for element in page.select(selector):
                name = Path(str(element[attribute])).name
                copy = shutil.copy(GENERATED / "figures" / name, folder)
                element[attribute] = os.path.relpath(copy, path.parent)


def _drop_random_ids(page: BeautifulSoup) -> None:
    """Remove the ids that Jupyter invents for cells, so that two builds are identical."""
    for cell in page.find_all("div", class_="cell", id=re.compile("^[0-9a-f]{8}$")):
        del cell["id"]
