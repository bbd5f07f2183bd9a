"""Run the named page, or every page, and print a line of JSON for each as it is finished."""

import contextlib
import json
import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from concurrent.futures import as_completed
from pathlib import Path

from tools.cells import code_in_order, pages
from tools.paths import ROOT
from tools.running import reuse
from tools.running.page import filled, outputs
lazy from ensembles.experiments import BOOK
lazy from ensembles.ledger.workers import workers
lazy from tools.rendering import example_report

# It prints what the other pages recorded.
_LAST = "reproduction"


def run(page: Path, text: str, sources: str) -> dict[str, str]:
    name = page.relative_to(ROOT)
    try:
        if (found := reuse.recall(page, text, sources)) is None:
            reuse.forget(page)
            found = outputs(name, text)
            reuse.keep(page, text, sources, found)
        return {"page": name.as_posix(), "markdown": filled(text, found)}
    except KeyboardInterrupt:
        raise
    except BaseException:  # a false claim is no Exception
        return {"page": name.as_posix(), "error": traceback.format_exc()}


def run_all(sources: str) -> Iterator[dict[str, str]]:
    texts = {page: page.read_text("utf-8") for page in pages()}
    waiting = [page for page, text in texts.items() if any(code_in_order(text))]
    waiting.sort(key=lambda page: f"{BOOK.slowest}.run()" not in texts[page])
    last = [page for page in waiting if page.stem == _LAST]
    with workers(len(waiting)) as submit:
        running = [submit(run, page, texts[page], sources) for page in waiting if page not in last]
        # Last in the queue, it has the core that Quarto leaves idle while it converts the pages.
        is_site = "pdf" not in os.environ.get("QUARTO_PROFILE", "")
        report = submit(example_report.build) if is_site and example_report.is_linked() else None
        yield from (each.result() for each in as_completed(running))
        running = [submit(run, page, texts[page], sources) for page in last]
        if report:
            report.result()
        yield from (each.result() for each in running)


def stop_with_quarto() -> None:
    os.read(0, 1)
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


def main() -> None:
    # Only the answers may reach Quarto through standard output.
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=stop_with_quarto, daemon=True).start()
    sources, named = reuse.sources_key(), [ROOT / name for name in sys.argv[1:]]
    alone = (run(page, page.read_text("utf-8"), sources) for page in named)
    for answer in alone if named else run_all(sources):
        print(json.dumps(answer), file=answers)


with contextlib.suppress(KeyboardInterrupt, BrokenPipeError):
    main()
