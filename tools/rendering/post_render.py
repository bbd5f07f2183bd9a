"""After Quarto renders the book: finish it as any site, and add what only the book has."""

import os
import shutil
import subprocess
import sys

from ensembles.publishing.finishing import provenance
from ensembles.publishing.finishing.site import Site
from tools.cells import pages
from tools.paths import BOOK_ASSETS, EXAMPLE_REPORT, ROOT
from tools.rendering import mathematics, notebooks, search_index


def main() -> None:
    site = Site()
    if not site.pages:
        return
    example = None
    if site.is_whole and any(EXAMPLE_REPORT.name in page.read_text("utf-8") for page in pages()):
        # It has Quarto to itself, on the core that this script leaves idle.
        own = {name: value for name, value in os.environ.items() if not name.startswith("QUARTO_")}
        example = subprocess.Popen(
            [sys.executable, "-m", "tools.rendering.example_report"], env=own
        )

    site.finish(pages())
    for assets in (BOOK_ASSETS, ROOT / "theme/assets"):
        site.add_assets(assets)
    for path, page in site.pages.items():
        if path.parent.name == "chapters":
            notebooks.write_and_link(page, path)
    site.faults += mathematics.typeset(
        site.pages, lambda key: provenance.details(key, site.experiments)
    )
    if site.is_whole:
        search_index.write(site.folder, site.pages)
    for page in site.pages.values():
        for offer in page.find_all(class_="pdf-offer"):
            if not os.environ.get("BOOK_WITH_PDF"):
                offer.decompose()
            else:  # `make publish` replaces this
                (site.folder / str(offer.find_all("a")[0]["href"])).touch()
    if example:
        if example.wait():
            sys.exit("The example report could not be built.")
        shutil.copytree(EXAMPLE_REPORT, site.folder / EXAMPLE_REPORT.name, dirs_exist_ok=True)
    site.save()


if __name__ == "__main__":
    main()
