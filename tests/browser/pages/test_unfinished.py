"""The home page leads back to whatever a person left."""

from playwright.async_api import expect

from tests.browser.support.pages import button, code_of, link, sees, sees_cards, visit_as


def unfinished(page):
    return page.get_by_role("region", name="Unfinished games")


async def test_every_unfinished_game_is_offered_on_a_device_that_started_none(server, visit):
    north, codes = await server.guest("North"), []
    for game in "athena", "munger", "freecell", "freecell":
        codes.append(await server.new_race(north, game, seats=1))
        await server.start(codes[-1], north)
    page = await visit_as(visit, server, north, "", "phone")
    await expect(link(page, "Resume")).to_have_count(3)
    await button(unfinished(page), "Show more").click()
    await link(unfinished(page).get_by_role("listitem").filter(has_text="Athena"), "Resume").click()
    await sees_cards(page)
    assert code_of(page) == codes[0]


async def test_a_host_who_only_watches_comes_back_without_taking_a_seat(server, visit):
    teacher, pupils = await server.guest("Teacher"), [await server.guest() for _ in range(2)]
    code = await server.new_race(teacher, seats=2)
    page = await visit_as(visit, server, teacher, "")

    async def goes_back(state, label):
        await page.goto(server.url)
        await sees(unfinished(page), state)
        await link(unfinished(page), label).click()
        await expect(page).to_have_url(f"{server.url}/r/{code}/watch")

    await goes_back(f"Lobby {code}", "Open")
    sockets = await server.start(code, *pupils)
    await goes_back("You are hosting", "Watch")
    for socket in sockets:
        await socket.tell("resign")
    await goes_back("You can open the next round", "Open")
