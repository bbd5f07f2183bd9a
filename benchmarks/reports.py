"""`ensembles report` from a CSV file to a site, on every core: `python -m benchmarks.reports`."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from benchmarks.timing import print_header, print_row, rounded


def table(n_rows: int, has_classes: bool) -> pd.DataFrame:
    """Twenty-four numbers, one with gaps; five text columns of 3 to 163 levels; a response."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(n_rows, 24)).round(4)).add_prefix("x")
    for j in range(5):
        X[f"c{j}"] = rng.choice([f"level {k}" for k in range(3 + 10 * j * j)], n_rows)
    y = X.x0 * X.x1 + np.sin(2 * X.x2) + (X.c0 == "level 1") + rng.normal(0, 0.5, n_rows)
    response = (
        pd.cut(y, [-np.inf, 0, 1.5, np.inf], labels=list("abc")) if has_classes else y.round(4)
    )
    return X.assign(x3=X.x3.mask(rng.random(n_rows) < 0.1), y=response)


def measure(n_rows: int, has_classes: bool) -> tuple[float, float]:
    """Seconds, and the most gigabytes that all the command's processes held at once."""
    with tempfile.TemporaryDirectory() as folder:
        table(n_rows, has_classes).to_csv(Path(folder) / "table.csv", index=False)
        command = [sys.executable, "-m", "ensembles.ledger", "report", "table.csv"]
        start, peak = time.perf_counter(), 0
        run = psutil.Popen(
            [*command, "--target=y", "--out=report"],
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        while run.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [run, *run.children(recursive=True)]
                peak = max(peak, sum(process.memory_info().rss for process in family))
            time.sleep(0.2)
        if run.returncode:
            sys.exit("The report failed.")
        return time.perf_counter() - start, peak / 1e9


def main() -> None:
    print_header("Reports", ["Rows × 30 columns", "Response", "Seconds", "Peak memory, GB"])
    measure(200, False)  # compiles and installs
    for n_rows, has_classes in [(10_000, False), (10_000, True), (1_000_000, False)]:
        figures = map(rounded, measure(n_rows, has_classes))
        print_row([f"{n_rows:,}", "3 classes" if has_classes else "A number", *figures])


if __name__ == "__main__":
    main()
