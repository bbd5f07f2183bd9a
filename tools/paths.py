"""Where the book's sources, generated files and own tools are."""

from pathlib import Path

from ensembles.publishing.paths import CONDA, TOOLS

ROOT = Path(__file__).resolve().parents[1]
GENERATED = ROOT / "generated"

KATEX = CONDA / "lib/node_modules/katex"
KATEX_ASSETS = TOOLS / "share/book/katex"
PRINT_FONTS = TOOLS / "share/book/print"
