"""Where the book's sources, generated files and own tools are."""

from pathlib import Path

from ensembles.publishing.paths import CONDA, TOOLS

ROOT = Path(__file__).resolve().parents[1]
GENERATED = ROOT / "generated"
EXAMPLE_REPORT = GENERATED / "example-report"

KATEX = CONDA / "lib/node_modules/katex"
# Those of KaTeX and of the search box.
BOOK_ASSETS = TOOLS / "share/book/libraries"
PRINT_FONTS = TOOLS / "share/book/print"
