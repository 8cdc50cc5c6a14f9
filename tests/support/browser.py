import shutil
import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright

BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser")  # the quickest first
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
]


class Files(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


# For one module only: while Playwright runs its event loop, no other can run in this thread.
@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not path:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a page, served under a subpath. Any error or outside request fails the test."""
    trouble = []
    with ExitStack() as stack:

        def open_page(tracker, path="index.html", width=1280, **options):
            server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=tracker.home))
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            stack.callback(server.server_close)
            stack.callback(server.shutdown)
            root = f"http://127.0.0.1:{server.server_port}/site/"
            context = browser.new_context(
                base_url=root, viewport={"width": width, "height": 800}, **options
            )
            stack.callback(context.close)
            page = context.new_page()
            page.on("console", lambda message: trouble.append(message.text))
            page.on("pageerror", trouble.append)
            page.on("dialog", trouble.append)
            page.on("request", lambda r: r.url.startswith((root, "file:")) or trouble.append(r.url))
            page.goto(path)
            return page

        yield open_page
    assert trouble == []
