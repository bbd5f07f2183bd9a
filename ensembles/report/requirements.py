"""Pin what a report was computed with, so that another machine can compute it again."""

import base64
import hashlib
import zipfile
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

_PACKAGE = Path(__file__).parents[1]
_WHEEL = "Wheel-Version: 1.0\nGenerator: ensembles\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def write_requirements(project: Path) -> None:
    """Write requirements.txt, and a wheel of this very package, which no index has."""
    wheel = _write_wheel(project / "vendor")
    versions = {name: metadata.version(name) for name, _ in _needed("ensembles", "report", set())}
    del versions["ensembles"]
    lines = [f"./vendor/{wheel.name}[report]", *map("==".join, sorted(versions.items()))]
    (project / "requirements.txt").write_text("\n".join(lines) + "\n")


def _needed(name: str, extra: str, seen: set[tuple[str, str]]) -> set[tuple[str, str]]:
    """Add a package with one of its extras to `seen`, and all that it needs on this machine."""
    if (name, extra) not in seen:
        seen.add((name, extra))
        for needs in map(Requirement, metadata.requires(name) or []):
            if needs.marker is None or needs.marker.evaluate({"extra": extra}):
                for its_extra in needs.extras or [""]:
                    _needed(canonicalize_name(needs.name), its_extra, seen)
    return seen


def _write_wheel(folder: Path) -> Path:
    installed = metadata.distribution("ensembles")
    stem = f"ensembles-{installed.version}"
    files = {
        path.relative_to(_PACKAGE.parent).as_posix(): path.read_bytes()
        for path in sorted(_PACKAGE.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }
    about = {name: installed.read_text(name) or "" for name in ("METADATA", "entry_points.txt")}
    for name, text in (about | {"WHEEL": _WHEEL}).items():
        files[f"{stem}.dist-info/{name}"] = text.encode()
    record = f"{stem}.dist-info/RECORD"
    lines = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[record] = "".join([*lines, f"{record},,\n"]).encode()
    folder.mkdir()
    with zipfile.ZipFile(path := folder / f"{stem}-py3-none-any.whl", "w") as wheel:
        for name, data in files.items():
            wheel.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return path


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
