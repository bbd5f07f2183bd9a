"""Serve a rendered site on the loopback address and open it in the Chromium on PATH."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Literal

from playwright.sync_api import Browser, BrowserContext, Page, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
WIDTHS = (1280, 375)
Scheme = Literal["light", "dark"]
SCHEMES: tuple[Scheme, ...] = ("light", "dark")


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def serve(site: Path) -> Iterator[str]:
    """Yield the site's address, which lies under a sub-path as it does on GitHub Pages."""
    handler = partial(_QuietHandler, directory=str(site.parent))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        finally:
            server.shutdown()


@contextmanager
def chromium() -> Iterator[Browser]:
    if CHROMIUM is None:
        raise RuntimeError("There is no chromium or google-chrome on PATH.")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM) as browser,
    ):
        yield browser


def window(browser: Browser, width: int, scheme: Scheme, **options: Any) -> BrowserContext:
    """Open a window as a reader with this screen and colour preference would have it."""
    return browser.new_context(
        viewport={"width": width, "height": 900}, color_scheme=scheme, **options
    )


def unfold(page: Page) -> None:
    """Open the solutions and asides, and wait for every picture and font."""
    page.evaluate(
        """async () => {
          document.querySelectorAll(".answer, .more").forEach((folded) => (folded.open = true));
          const shown = [...document.images].filter((image) => image.checkVisibility());
          shown.forEach((image) => (image.loading = "eager"));
          await Promise.allSettled(shown.map((image) => image.decode()));
          await document.fonts.ready;
          await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
        }"""
    )
