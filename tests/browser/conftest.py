"""Chromium for the browser tests. Any error that a page reports fails its test.

A worker has one Chromium, which is tied to its event loop. So these tests all run in the session's
loop, and an async fixture here must too: `@pytest_asyncio.fixture(loop_scope="session")`.
"""

import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

from tests import conftest as common
from tests.browser.support.pages import SIZES, SMALL_DESKTOP
from tests.support.programs import installed

# Still loopback, but not a secure context: what a browser makes of plain HTTP on a LAN.
LAN_HOST = "laptop.test"
OWN_HOSTS = {"127.0.0.1", "localhost", LAN_HOST}
PATIENCE_MS = 20_000

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {LAN_HOST} 127.0.0.1, MAP * ~NOTFOUND, "
    "EXCLUDE 127.0.0.1, EXCLUDE localhost",
]

REPORT_CSP_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) =>
    console.error(`CSP violation: ${event.violatedDirective} ${event.blockedURI}`));
"""

expect.set_options(timeout=PATIENCE_MS)

# Pages make these requests by themselves, so one may meet a test's sign-out or outage.
INTERRUPTED_IN_BACKGROUND = (
    r"(status of (401|409|503)|net::ERR_).*/api/"
    r"(duels|daily/recap|me/(tournaments|races|blocks|following))\b",
    r"WebSocket connection to '[^']*/ws/(me|lobby)\b",
)


class Problems:
    """What the pages of one test reported."""

    def __init__(self):
        self._seen = []
        self._allowed = list(INTERRUPTED_IN_BACKGROUND)

    def allow(self, pattern):
        """For errors that the test causes on purpose, such as a 404 or a lost socket."""
        self._allowed.append(pattern)

    def watch(self, context):
        context.on("console", self._on_console)
        context.on("weberror", lambda event: self._seen.append(f"Uncaught: {event.error.stack}"))
        context.on("request", self._on_request)

    def unexpected(self):
        return [text for text in self._seen if not any(re.search(p, text) for p in self._allowed)]

    def _on_console(self, message):
        if message.type == "error":
            self._seen.append(f"{message.text} ({message.location['url']})")

    def _on_request(self, request):
        if urlsplit(request.url).hostname not in OWN_HOSTS:
            self._seen.append(f"Outside request: {request.url}")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.asyncio(loop_scope="session"), append=False)


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    chromium = installed("chromium-headless-shell")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=chromium,
            args=CHROMIUM_FLAGS,
        )
        yield browser
        await browser.close()


@pytest.fixture
def problems():
    return Problems()


@pytest_asyncio.fixture(loop_scope="session")
async def visit(browser, problems, serve):
    """`await visit(url, size)` opens a page as a new person, with cookies of their own.

    `size` is a name in SIZES or (width, height). Without `url` the page stays blank. Other
    keywords are Playwright's context options, such as `has_touch` and `color_scheme`. Motion is
    reduced unless they say otherwise, because every frame of an animation costs CPU.

    It asks for `serve` so that its pages close before any server stops.
    """

    async def visit(url=None, size=SMALL_DESKTOP, **options):
        width, height = SIZES.get(size, size)
        options = {"reduced_motion": "reduce"} | options
        context = await browser.new_context(viewport={"width": width, "height": height}, **options)
        context.set_default_timeout(PATIENCE_MS)
        problems.watch(context)
        await context.add_init_script(REPORT_CSP_VIOLATIONS)
        page = await context.new_page()
        if url is not None:
            await page.goto(str(url))
        return page

    yield visit
    for context in browser.contexts:
        await context.close()
    assert problems.unexpected() == []


@pytest_asyncio.fixture(loop_scope="session")
async def serve(database_url, caplog):
    async for serve in common.serve.__wrapped__(database_url, caplog):
        yield serve


@pytest_asyncio.fixture(loop_scope="session")
async def server(serve):
    """A rival on a bare socket answers no heartbeat while the test drives a page."""
    return await serve(heartbeat=600)
