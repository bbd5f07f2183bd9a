"""Where the theme, the installed tools and a project's generated files are."""

import sys
from pathlib import Path

import platformdirs

THEME = Path(__file__).with_name("theme")
# Relative to the project, where Quarto runs its cells and its scripts.
GENERATED = Path("generated")

_IS_VIRTUAL = sys.prefix != sys.base_prefix
TOOLS = Path(sys.prefix) if _IS_VIRTUAL else platformdirs.user_data_path("ensembles")
CONDA = TOOLS / "conda"
LAUNCHER = TOOLS / "bin/quarto"
# Laid out as a site serves them.
WEB_ASSETS = TOOLS / "share/book/web"
