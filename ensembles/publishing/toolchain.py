"""Find Quarto or install it from conda-forge, and render with it."""

import asyncio
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from packaging.version import Version
lazy import rattler

from ensembles.ledger.errors import LedgerError
from ensembles.publishing.paths import CONDA, LAUNCHER

OLDEST_QUARTO = "1.9"
# Each of these leaves its mark on the output.
QUARTO = [
    "quarto ==1.9.38",
    "pandoc ==3.8.3",
    "typst ==0.14.2",
    "dart-sass ==1.100.0",
    "deno ==2.4.5",
    "deno-dom ==0.1.41",
    "esbuild ==0.28.0",
]
# conda-forge's own activation scripts leave paths unquoted, and name one on the build machine.
_PLACES = {
    "QUARTO_DENO": "bin/deno",
    "QUARTO_DENO_DOM": "lib/deno_dom" + (".dylib" if sys.platform == "darwin" else ".so"),
    "QUARTO_PANDOC": "bin/pandoc",
    "QUARTO_ESBUILD": "bin/esbuild",
    "QUARTO_TYPST": "bin/typst",
    "QUARTO_DART_SASS": "bin/sass",
    "QUARTO_SHARE_PATH": "share/quarto",
}


class ToolError(LedgerError):
    """A program is missing, or has failed."""


def quarto_on_path() -> Path | None:
    """A Quarto on PATH, other than ours, that is new enough."""
    for folder in os.get_exec_path():
        if (found := shutil.which("quarto", path=folder)) and Path(found) != LAUNCHER:
            asked = subprocess.run([found, "--version"], capture_output=True, text=True)
            if not asked.returncode and Version(asked.stdout) >= Version(OLDEST_QUARTO):
                return Path(found)
    return None


def quarto() -> Path:
    """The Quarto to use, which is installed beside Python if there is none."""
    if not LAUNCHER.exists():
        if found := quarto_on_path():
            return found
        print(f"Installing Quarto from conda-forge into {CONDA}, once", file=sys.stderr)
        install(QUARTO)
        write_launcher()
    return LAUNCHER


def install(packages: Sequence[str]) -> None:
    """Make these conda-forge packages the content of `CONDA`."""

    async def solve_and_install() -> None:
        here = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], packages, virtual_packages=here)
        await rattler.install(records, target_prefix=CONDA, show_progress=False)

    try:
        asyncio.run(solve_and_install())
    except Exception as error:  # rattler's errors have no common base
        raise ToolError(
            f"conda-forge could not supply {', '.join(p.split()[0] for p in packages)}: "
            f"{str(error).strip()}\nIf it has no Quarto for this platform, install version "
            f"{OLDEST_QUARTO} or later from quarto.org, and put it on PATH."
        ) from error


def write_launcher(program: Path | None = None) -> None:
    """Write a `quarto` that runs conda-forge's, or else `program`, with this Python."""
    settings = {} if program else {name: CONDA / place for name, place in _PLACES.items()}
    settings["QUARTO_PYTHON"] = settings["ENSEMBLES_PYTHON"] = Path(sys.executable)
    LAUNCHER.parent.mkdir(parents=True, exist_ok=True)
    LAUNCHER.write_text(
        "#!/usr/bin/env bash\n"
        + "".join(f"export {name}={shlex.quote(str(path))}\n" for name, path in settings.items())
        + f'export PATH={shlex.quote(str(Path(sys.executable).parent))}:"$PATH"\n'
        + f'exec {shlex.quote(str(program or CONDA / "bin/quarto"))} "$@"\n'
    )
    LAUNCHER.chmod(0o755)


def render(folder: Path, *, quietly: bool = False) -> None:
    """Run `quarto render` with this Python. A quiet run shows its output only if it fails."""
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    run = subprocess.run(
        [quarto(), "render"],
        cwd=folder,
        env=os.environ | {"QUARTO_PYTHON": sys.executable, "PATH": path},
        stdout=subprocess.PIPE if quietly else None,
        stderr=subprocess.STDOUT if quietly else None,
        encoding="utf-8",
    )
    if run.returncode:
        raise ToolError(f"Quarto could not build the site.\n{run.stdout or ''}".strip())
