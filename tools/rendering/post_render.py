"""After Quarto renders the book: finish it as any site, and add what only the book has."""

import os
import shutil

from ensembles.publishing.finishing import provenance
from ensembles.publishing.finishing.site import Site
from tools.cells import pages
from tools.paths import BOOK_ASSETS, EXAMPLE_REPORT, ROOT
from tools.rendering import example_report, mathematics, notebooks, search_index


def main() -> None:
    site = Site()
    if not site.pages:
        return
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
    if site.is_whole and example_report.is_linked():
        if not EXAMPLE_REPORT.exists():  # a preview runs its pages one by one, and nothing else
            example_report.build()
        shutil.copytree(EXAMPLE_REPORT, site.folder / EXAMPLE_REPORT.name, dirs_exist_ok=True)
        shutil.rmtree(EXAMPLE_REPORT)
    site.save()


if __name__ == "__main__":
    main()
