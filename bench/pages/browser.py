"""Opens a page in Chromium, and measures what it took to draw its first screen."""

import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Final

from playwright.async_api import Browser, BrowserContext, Page, async_playwright

# A screen counts once the frame that holds it has been painted. The priority puts the reading
# ahead of what the page itself has left until then.
_NOTE_FIRST_SCREEN: Final = """window.firstScreen = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
        if (!document.querySelector("main > *") || document.querySelector(".connecting")) return;
        observer.disconnect();
        const requests = performance.getEntries().filter((each) => each.transferSize);
        const [navigation] = performance.getEntriesByType("navigation");
        requestAnimationFrame(() => scheduler.postTask(() => resolve({
            ms: performance.now(),
            connecting: navigation.connectEnd - navigation.connectStart,
            requests: requests.map((each) => [each.startTime, each.responseEnd, each.transferSize]),
            failed: document.querySelector("main").textContent.startsWith("Sorry"),
        }), { priority: "user-blocking" }));
    });
    observer.observe(document, { childList: true, subtree: true });
})"""


@dataclass(frozen=True)
class FirstScreen:
    ms: float
    connecting_ms: float
    """This part of it went to the handshakes of TCP and TLS."""
    kilobytes: float
    round_trips: int
    """Counts the longest chain of requests, each begun after the one before it was answered."""


@asynccontextmanager
async def chromium(*flags: str) -> AsyncIterator[Browser]:
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=shutil.which("chromium-headless-shell"),
            args=["--disable-gpu", "--no-proxy-server", *flags],
        )
        async with browser:
            yield browser


async def new_visitor(browser: Browser, url: str, token: str | None = None) -> BrowserContext:
    """Returns a phone-sized browser with an empty cache, signed in if there is a token."""
    visitor = await browser.new_context(viewport={"width": 390, "height": 844})
    await visitor.add_init_script(_NOTE_FIRST_SCREEN)
    if token:
        await visitor.add_cookies([{"name": "samedeal", "value": token, "url": url}])
    return visitor


async def first_screen(page: Page, url: str) -> FirstScreen:
    """Opens an address in a visitor's page. It raises if that shows a failure."""
    await page.goto(url, wait_until="commit")
    seen = await page.evaluate("firstScreen")
    if seen["failed"]:
        raise RuntimeError(f"{url} shows: {await page.locator('main').text_content()}")
    chains: list[tuple[float, int]] = []
    for start, end, _ in sorted(seen["requests"]):
        # A page's first requests may begin while its own last bytes are still on their way.
        before = [length for ended, length in chains if ended <= start or length == 1]
        chains.append((end, max(before, default=0) + 1))
    size = sum(size for _, _, size in seen["requests"])
    round_trips = max(length for _, length in chains)
    return FirstScreen(seen["ms"], seen["connecting"], size / 1000, round_trips)
