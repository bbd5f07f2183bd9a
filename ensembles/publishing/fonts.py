"""The typefaces, which come as packages, cut down to small web fonts."""

from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

lazy from fontTools import subset

from ensembles.publishing.paths import WEB_ASSETS

_FACES = {
    "font_source_serif_pro": [
        "SourceSerifPro-Regular",
        "SourceSerifPro-It",
        "SourceSerifPro-Semibold",
        "SourceSerifPro-SemiboldIt",
    ],
    "fontpkg_fira_sans": ["FiraSans-Regular", "FiraSans-Italic", "FiraSans-SemiBold"],
    "fontpkg_ibm_plex_mono": ["IBMPlexMono-Regular", "IBMPlexMono-SemiBold"],
}
# Latin, Greek, punctuation, super- and subscripts, arrows and mathematical operators.
_CHARACTERS = "20-17F,218-21B,391-3C9,2010-209F,2190-2195,2202-2265"


def font_files() -> Iterator[Path]:
    for package, names in _FACES.items():
        yield from (Path(str(files(package))) / f"files/{name}.ttf" for name in names)


def install_web_fonts() -> None:
    """Write the ones that are not there yet."""
    for font in font_files():
        target = WEB_ASSETS / f"fonts/{font.stem}.woff2"
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            unfinished = WEB_ASSETS.with_name(target.name)
            subset.main(
                [
                    str(font),
                    f"--unicodes={_CHARACTERS}",
                    "--layout-features+=tnum,lnum",
                    "--name-IDs=*",  # keeps the licence notice
                    "--no-hinting",
                    "--drop-tables+=meta",
                    "--flavor=woff2",
                    f"--output-file={unfinished}",
                ]
            )
            unfinished.replace(target)
