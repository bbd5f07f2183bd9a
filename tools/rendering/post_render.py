"""After Quarto renders the book: finish it as any site, and add what only the book has."""

from ensembles.publishing.finishing.site import Site
from tools.cells import pages
from tools.paths import KATEX_ASSETS, ROOT
from tools.rendering import mathematics, search_index


def main() -> None:
    site = Site()
    if not site.pages:
        return
    site.finish(pages())
    for assets in (KATEX_ASSETS, ROOT / "theme/assets"):
        site.add_assets(assets)
    for path, page in site.pages.items():
        site.faults += [(path, fault) for fault in mathematics.typeset(page)]
    site.save()
    search_index.spell_out_formulas(site.folder, list(site.pages))


if __name__ == "__main__":
    main()
