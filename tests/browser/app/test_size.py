"""The size limit applies to what the first screen loads, not to all pages together."""

import pytest

from tests.browser.support.pages import DEAL

NOTE_BYTES_AT_FIRST_SCREEN = """window.bytesAtFirstScreen = new Promise((resolve) => {
    new MutationObserver(() => document.querySelector("main > *") && resolve(
        performance.getEntries().reduce((sum, each) => sum + (each.encodedBodySize ?? 0), 0)
    )).observe(document, { childList: true, subtree: true });
})"""


@pytest.mark.parametrize("screen", ["home", "invitation"])
async def test_what_the_first_screen_loads_is_under_150_kb(server, visit, screen):
    """The other pages are fetched once it shows, and do not count."""
    code = await server.new_race(await server.guest("Host"), seats=2, deal=DEAL)
    page = await visit(None)
    await page.add_init_script(NOTE_BYTES_AT_FIRST_SCREEN)
    await page.goto(server.url if screen == "home" else f"{server.url}/r/{code}")
    assert 20_000 < await page.evaluate("bytesAtFirstScreen") < 150_000
