"""What a first screen loads. The other pages are fetched once it shows, and do not count."""

from datetime import timedelta

from playwright.async_api import expect

from tests.browser.support.pages import (
    DEAL,
    button,
    finished_race,
    link,
    new_club,
    sees,
    visit_as,
    win_daily,
)
from tests.support.features.tournaments import new_cup

NOTE_FIRST_SCREEN = """window.firstScreen = new Promise((resolve) => {
    new MutationObserver(() => document.querySelector("main > *") && resolve(
        performance.getEntries().filter((each) => "encodedBodySize" in each)
            .map(({ name, encodedBodySize }) => [name, encodedBodySize])
    )).observe(document, { childList: true, subtree: true });
})"""


async def test_an_invitation_needs_no_socket_and_then_fetches_the_table(server, visit):
    code = await server.new_race(await server.guest("Host"), seats=2, deal=DEAL)
    page = await visit(None)
    await page.route_web_socket("**/ws/**", lambda _: None)
    await page.add_init_script(NOTE_FIRST_SCREEN)
    async with page.expect_response("**/later-screens.js"):
        await page.goto(f"{server.url}/r/{code}")
    await expect(button(page, "Join the race")).to_be_visible()
    assert 20_000 < sum(size for _, size in await page.evaluate("firstScreen")) < 80_000


async def test_a_first_screen_waits_for_no_request_but_its_preloads(server, visit):
    north, south = await server.guest("North"), await server.guest("South")
    over = await finished_race(server, south, north)
    await win_daily(server, north)
    club = await new_club(server, north)
    other = await new_club(server, south, name="Other")
    closes_at = (server.clock.now() + timedelta(days=1)).isoformat()
    plan = {"name": "Weekly", "games": ["freecell"], "closes_at": closes_at}
    event = await server.post(f"/api/clubs/{club['id']}/events", plan, by=north)
    cup = await new_cup(server, north, start=False)
    paths = f"""/ daily daily/freecell daily/munger daily/calendar leaderboards people account
        leaderboards/overall/week leaderboards/munger/ladder players/{north.id} players/{south.id}
        r/{over} r/{over}/replay r/{over}/review beat/{over}/{south.id} clubs clubs/{club["id"]}
        clubs/{club["id"]}/leaderboards clubs/join/{other["invitation"]} events/{event["id"]}
        tournaments tournaments/{cup.id} privacy"""
    page = await visit_as(visit, server, north, "static/icon.svg")
    await page.add_init_script(NOTE_FIRST_SCREEN)
    unsent = {}
    for path in paths.split():
        await page.goto(f"{server.url}/{path.strip('/')}")
        loaded = await page.evaluate("firstScreen")
        if asked := [name for name, _ in loaded if "/api/" in name]:
            unsent[path] = asked
        if path == "/":
            assert 20_000 < sum(size for _, size in loaded) < 80_000
    assert unsent == {}


async def test_the_data_that_came_with_a_page_is_not_shown_again(server, visit):
    page = await visit(f"{server.url}/daily/freecell")
    await sees(page, "No results yet")
    await link(page, "Clubs").click()
    await win_daily(server, await server.guest("North"))
    await page.go_back()
    await sees(page, "North")

    await page.goto(f"{server.url}/static/icon.svg")
    south = await server.guest("South")
    await page.context.add_cookies([{"name": "samedeal", "value": south.token, "url": server.url}])
    await page.go_back()
    await expect(page.get_by_role("banner")).to_contain_text("South")
