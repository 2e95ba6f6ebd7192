"""Racing a bot account, and using the browser as one."""

from playwright.async_api import expect

from tests.browser.support.pages import (
    button,
    code_of,
    link,
    panel,
    resign,
    sees,
    sees_cards,
    visit_as,
)


async def test_a_host_allows_bots_and_only_a_real_one_has_the_badge(server, visit):
    bot, mimic = await server.bot("Robot"), await server.guest("[bot] South")
    page = await visit(server.url, "phone")
    await button(page, "Group or class…").click()
    await page.get_by_label("Allow bots").check()
    await button(page, "Create the race").click()
    await sees(panel(page, "About this race"), "Bot accounts may play")
    code = code_of(page)
    sockets = [await server.connect(code, each) for each in (bot, mimic)]
    for socket in sockets:
        await socket.tell("ready")
    badged = page.locator(".bot-account + .name")
    await sees(panel(page, "Players"), mimic.name)
    await expect(badged).to_have_text(["Robot"])

    await button(page, "I’m ready").click()
    await sees(page, "3 of 3 ready")
    await button(page, "Start the race").click()
    await sees_cards(page)
    await expect(badged).to_have_text(["Robot"])
    await sockets[0].play(await server.winning_line(code))
    await sees(page, "[bot] \u2068Robot\u2069 has finished first")
    await sockets[1].tell("resign")
    await resign(page)
    await expect(panel(page, "Standings").locator(".bot-account + .name")).to_have_text(["Robot"])
    await panel(page, "Standings").get_by_role("link", name="Robot").click()
    await sees(page, "A program plays on this account")

    closed = await server.new_race(mimic)
    own = await visit_as(visit, server, bot, f"r/{closed}")
    await sees(own, "This race does not allow bots, but you can watch.")
    await expect(link(own, "Play in this race")).to_be_hidden()
