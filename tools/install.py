"""Install Quarto, KaTeX, actionlint and the book's fonts into the virtual environment."""

import shutil
import sys

from ensembles.publishing import fonts, toolchain
from tools.paths import KATEX, KATEX_ASSETS, PRINT_FONTS

OWN_PROGRAMS = ["katex ==0.16.9", "actionlint ==1.7.12"]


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
        KATEX_ASSETS / "fonts",
        ignore=shutil.ignore_patterns("*.ttf", "*.woff"),
        dirs_exist_ok=True,
    )
    shutil.copy(KATEX / "dist/katex.min.css", KATEX_ASSETS)


if __name__ == "__main__":
    try:
        install_programs()
    except toolchain.ToolError as error:
        sys.exit(str(error))
    install_fonts()
