"""Install Quarto, KaTeX, actionlint, the fonts and the search library into the environment."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from ensembles.publishing import fonts, toolchain
from ensembles.publishing.paths import CONDA
from tools.paths import BOOK_ASSETS, KATEX, PRINT_FONTS

OWN_PROGRAMS = ["katex ==0.16.9", "actionlint ==1.7.12", "nodejs 26.*"]
# From npm, for the search box: each package, and its module for browsers.
SCRIPTS = {"minisearch@7.3.1": "dist/es/index.js", "stemmer@2.0.1": "index.js"}


def install_programs() -> None:
    try:
        toolchain.install(toolchain.QUARTO + OWN_PROGRAMS)
        toolchain.write_launcher()
    except toolchain.ToolError:
        if not (quarto := toolchain.quarto_on_path()):
            raise
        print(f"conda-forge has no Quarto to offer here, so the book will use {quarto}.")
        toolchain.install(OWN_PROGRAMS)
        toolchain.write_launcher(quarto)


def install_fonts() -> None:
    fonts.install_web_fonts()
    PRINT_FONTS.mkdir(parents=True, exist_ok=True)
    for font in fonts.font_files():
        shutil.copy(font, PRINT_FONTS)
    shutil.copytree(
        KATEX / "dist/fonts",
        BOOK_ASSETS / "fonts",
        ignore=shutil.ignore_patterns("*.ttf", "*.woff"),
        dirs_exist_ok=True,
    )
    shutil.copy(KATEX / "dist/katex.min.css", BOOK_ASSETS)


def install_scripts() -> None:
    with tempfile.TemporaryDirectory() as folder:
        npm = [CONDA / "bin/node", CONDA / "lib/node_modules/npm/bin/npm-cli.js"]
        options = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--loglevel=error"]
        subprocess.run([*npm, "install", *options, *SCRIPTS], check=True)
        for package, module in SCRIPTS.items():
            name = package.partition("@")[0]
            source = Path(folder) / "node_modules" / name
            (licence,) = source.glob("[Ll][Ii][Cc][Ee][Nn]*")
            notice = f"/*\n{licence.read_text('utf-8')}*/\n"
            code = (source / module).read_text("utf-8")
            (BOOK_ASSETS / f"{name}.js").write_text(notice + code, "utf-8")


if __name__ == "__main__":
    try:
        install_programs()
    except toolchain.ToolError as error:
        sys.exit(str(error))
    install_fonts()
    install_scripts()
