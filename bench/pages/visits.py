"""The first and the second visit of a page, and what a visit costs the server."""

from collections import defaultdict
from statistics import median
from typing import Final

from playwright.async_api import Page
from yarl import URL

from bench.pages.browser import FirstScreen, first_screen
from bench.pages.site import Site

_REPLAYS: Final = 200
_UNCACHED: Final = """performance.getEntriesByType("resource")
    .filter((each) => each.transferSize).map((each) => each.name)"""


async def time_visits(site: Site, path: str, token: str | None, runs: int) -> list[FirstScreen]:
    """Returns the medians of the first visit and of the second. Each opens a new connection."""
    screens = defaultdict[int, list[FirstScreen]](list)
    for _ in range(runs):
        async with await site.visitor(token) as visitor:
            for visit in range(2):
                page = await visitor.new_page()
                screens[visit].append(await first_screen(page, site.url + path))
                await site.leave(page)
    return [
        FirstScreen(
            median(screen.ms for screen in each),
            median(screen.connecting_ms for screen in each),
            median(screen.kilobytes for screen in each),
            round(median(screen.round_trips for screen in each)),
        )
        for each in screens.values()
    ]


async def server_cost(site: Site, token: str | None) -> list[tuple[float, int]]:
    """Returns the server's CPU in ms, and the requests, for a first and a second home visit.

    It repeats, straight to the server, every request and socket that Chromium made in each.
    """
    costs = []
    async with await site.visitor(token) as visitor:
        for _ in range(2):
            paths = await _requests_of_home(site, await visitor.new_page())
            before = site.server.cpu_seconds()
            for _ in range(_REPLAYS):
                await _repeat(site, paths, token)
            costs.append(((site.server.cpu_seconds() - before) * 1000 / _REPLAYS, len(paths)))
    return costs


async def _requests_of_home(site: Site, page: Page) -> list[str]:
    urls = [site.url]
    page.on("websocket", lambda socket: urls.append(socket.url))
    await first_screen(page, site.url)
    await page.wait_for_timeout(3000)
    urls += await page.evaluate(_UNCACHED)
    await site.leave(page)
    return [URL(url).path_qs for url in urls]


async def _repeat(site: Site, paths: list[str], token: str | None) -> None:
    http = site.server.http
    headers = {"Accept": "text/html"} | ({"Cookie": f"samedeal={token}"} if token else {})
    sockets = [await http.ws_connect(p, headers=headers) for p in paths if p.startswith("/ws/")]
    for path in (path for path in paths if not path.startswith("/ws/")):
        async with http.get(path, headers=headers, auto_decompress=False) as answer:
            answer.raise_for_status()
            await answer.read()
    for socket in sockets:
        await socket.close()
