"""A page's last outputs, kept for `make page` and `make preview`, and for a PDF after its site.

They are read only when BOOK_REUSE is set, and only if neither the page's code nor any file that it
could depend on has changed.
"""

import hashlib
import json
import os
import sys
from pathlib import Path

from tools.cells import code_in_order
from tools.paths import GENERATED, ROOT

_SOURCES = ("ensembles", "figures", "tools", "pyproject.toml", "requirements.lock")


def sources_key() -> str:
    digest = hashlib.sha256(sys.version.encode())
    for source in (ROOT / name for name in _SOURCES):
        for path in [source] if source.is_file() else sorted(source.rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                digest.update(path.relative_to(ROOT).as_posix().encode())
                digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def recall(page: Path, text: str, sources: str) -> list[str] | None:
    if not os.environ.get("BOOK_REUSE") or not _file(page).exists():
        return None
    key, outputs = json.loads(_file(page).read_text("utf-8"))
    return outputs if key == _key(text, sources) else None


def forget(page: Path) -> None:
    """Call this before a run, which may overwrite the page's records and then fail."""
    _file(page).unlink(missing_ok=True)


def keep(page: Path, text: str, sources: str, outputs: list[str]) -> None:
    draft = _file(page).with_suffix(".draft")
    draft.parent.mkdir(parents=True, exist_ok=True)
    draft.write_text(json.dumps([_key(text, sources), outputs]), "utf-8")
    draft.replace(_file(page))


def _key(text: str, sources: str) -> str:
    code = [piece[0] for piece in code_in_order(text)]
    return hashlib.sha256(json.dumps([sources, code]).encode()).hexdigest()


def _file(page: Path) -> Path:
    return GENERATED / "outputs" / f"{page.stem}.json"
