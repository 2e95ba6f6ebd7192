from playwright.async_api import expect

from tests.browser.support.pages import panel, sees, visit_as, win_daily


async def test_an_unconfirmed_result_says_what_confirms_it(serve, visit):
    server = await serve(fair_play=True, frozen=True, heartbeat=600)
    north = await server.guest("North")
    code = await win_daily(server, north, seconds=30)
    page = await visit_as(visit, server, north, f"r/{code}", "phone")
    for path in f"r/{code}", "daily/freecell":
        await page.goto(f"{server.url}/{path}")
        await sees(page, "A moderator can confirm it")
    await page.goto(f"{server.url}/players/{north.id}")
    await expect(panel(page, "History")).to_contain_text("Unconfirmed")
