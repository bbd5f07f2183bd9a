"""Run ruff over the Python in each page, as one script with the page's own line numbers."""

import subprocess
import sys

from tools.cells import cells, inline_expressions, pages
from tools.paths import ROOT

# Cells import where they stand, listings import again, and a bare expression is a cell's output.
NOT_FOR_CELLS = "B018,E402,F811,I001"


def as_script(text: str) -> str:
    lines: list[str] = []
    for cell in cells(text):
        lines += [""] * (cell.line - 1 - len(lines))
        lines += ["" if line.startswith("#|") else line for line in cell.code.splitlines()]
    return "\n".join(
        [*lines, *(f"{code.strip()}  # noqa: E501" for code in inline_expressions(text)), ""]
    )


def main() -> None:
    failed = False
    for page in pages():
        command = [
            "ruff",
            "check",
            "--quiet",
            "--ignore",
            NOT_FOR_CELLS + ",RUF100",
            "--stdin-filename",
        ]
        script = as_script(page.read_text(encoding="utf-8"))
        name = f"{page.relative_to(ROOT)}.py"
        failed |= subprocess.run([*command, name], input=script, encoding="utf-8").returncode != 0
    sys.exit(failed)


if __name__ == "__main__":
    main()
