"""From Join to cards, and the longest frame while dealing and dragging."""

import json
from dataclasses import dataclass
from typing import Final

from playwright.async_api import Page

from bench.pages.browser import first_screen
from bench.pages.site import COUNTDOWN_SECONDS, Site

READING_MS: Final = 1000
CPU_SLOWDOWN: Final = 4
_GAME: Final = "double-forecell"
_DRAGS: Final = 6

_CODE_AFTER: Final = """(since) => Math.max(0, ...performance.getEntriesByType("resource")
    .filter(({ name }) => name.endsWith(".js") && !name.endsWith("/rest.js"))
    .map(({ responseEnd }) => responseEnd - since))"""
_CARDS_AT: Final = """async () => {
    while (!document.querySelector(".playing-card")) await new Promise(requestAnimationFrame);
    return performance.now();
}"""
_NOTE_FRAMES: Final = """() => {
    let last = performance.now();
    window.frames_ = [];
    requestAnimationFrame(function note() {
        frames_.push(performance.now() - last);
        last = performance.now();
        requestAnimationFrame(note);
    });
}"""
_SPOT: Final = """([pile, count]) => {
    const cards = [...document.querySelectorAll(`.playing-card[data-in="${pile}"]`)]
        .sort((a, b) => a.style.zIndex - b.style.zIndex);
    const slot = document.querySelector(`.slot[data-pile^="${pile}"]`);
    const { x, y, width } = (cards.at(-count) ?? slot).getBoundingClientRect();
    return [x + width / 2, y + 4];
}"""


@dataclass(frozen=True)
class Frames:
    longest_ms: float
    """This is the longest time between two frames."""
    longest_task_ms: float
    """This is the CPU time of the page's longest task, which holds on a busy machine too."""


async def join_to_cards(site: Site) -> tuple[float, float]:
    """Returns the ms from Join to cards, less the countdown, and how many of them code took.

    A first-time visitor reads the invitation for `READING_MS`, and then gets ready at once.
    """
    code = await site.new_race(site.host)
    async with await site.sit(code, site.host), await site.visitor() as visitor:
        page = await visitor.new_page()
        await first_screen(page, f"{site.url}r/{code}")
        await page.wait_for_timeout(READING_MS)
        clicked = await page.evaluate("performance.now()")
        for name in "Join the race", "I’m ready":
            await page.get_by_role("button", name=name).dispatch_event("click")
        waited = await page.evaluate(_CARDS_AT) - clicked - COUNTDOWN_SECONDS * 1000
        return waited, await page.evaluate(_CODE_AFTER, clicked)


async def table_frames(site: Site) -> tuple[Frames, Frames]:
    """Returns the frames of the deal, and those of the first drags of a winning line."""
    token = await site.server.guest()
    code = await site.new_race(token, _GAME, seats=1)
    async with await site.visitor(token) as visitor:
        page = await visitor.new_page()
        await first_screen(page, f"{site.url}r/{code}")
        await page.wait_for_load_state("networkidle")
        await page.get_by_role("heading", level=1).click()  # A first click opens the audio.
        devtools = await visitor.new_cdp_session(page)
        await devtools.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWDOWN})
        await page.evaluate(_NOTE_FRAMES)
        await page.get_by_role("button", name="Deal the cards").click()
        await page.wait_for_selector(".countdown")
        await page.wait_for_timeout(1000)  # The deal is recorded from the countdown's last seconds.

        await _start_recording(site, page)
        if await page.evaluate("!!document.querySelector('.playing-card')"):
            raise RuntimeError("the deal began before the recording did")
        await page.evaluate(_CARDS_AT)
        await page.wait_for_timeout(1500)  # The deal is over by now.
        await page.evaluate("new Promise(requestAnimationFrame)")
        await page.wait_for_timeout(1000)
        dealing = await _stop_recording(site, page)

        await _start_recording(site, page)
        for move in site.line_of(_GAME)[:_DRAGS]:
            await page.mouse.move(*await page.evaluate(_SPOT, [move["from"], move["count"]]))
            await page.mouse.down()
            x, y = await page.evaluate(_SPOT, [move["to"], 1])
            await page.mouse.move(x, y, steps=15)
            await page.mouse.up()
            await page.wait_for_timeout(600)
        dragging = await _stop_recording(site, page)
    [standing] = (await site.server.get(f"/api/races/{code}", dict))["standings"]
    if standing["moves"] != _DRAGS:
        raise RuntimeError(f"{standing['moves']} of {_DRAGS} drags were played")
    return dealing, dragging


async def _start_recording(site: Site, page: Page) -> None:
    await site.browser.start_tracing(page=page, categories=["toplevel", "__metadata"])
    await page.wait_for_timeout(200)
    await page.evaluate("frames_.length = 0")


async def _stop_recording(site: Site, page: Page) -> Frames:
    longest = await page.evaluate("Math.max(...frames_)")
    events = json.loads(await site.browser.stop_tracing())["traceEvents"]
    threads = {e["tid"] for e in events if e.get("args", {}).get("name") == "CrRendererMain"}
    return Frames(longest, max(e.get("tdur", 0) for e in events if e["tid"] in threads) / 1000)
