"""Finding, following, challenging and blocking a player."""

import re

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
from tests.support.features.social import challenge, online, shows_as


async def test_a_challenge_waits_out_a_game_is_declined_and_then_accepted(server, visit, problems):
    problems.allow("404.*api/races")
    south = await server.guest("South")
    theirs = await visit_as(visit, server, south, "daily/freecell", "phone")
    await button(theirs, "Start today’s deal").click()
    await sees_cards(theirs)

    page = await visit(f"{server.url}/people")
    await page.get_by_label("Find a player").fill("  sOU")
    await button(page, "Follow").click()
    await sees(panel(page, "Following"), "Online")
    await button(panel(page, "Following"), "Challenge").click()
    await button(page, "Send the challenge").click()
    await sees(theirs, "It can wait until your game ends")
    await expect(button(theirs, "Accept")).to_have_count(0)
    await resign(theirs)
    await expect(theirs).to_have_title(re.compile("challenges you"))
    await button(theirs, "Decline").click()
    await sees(page.get_by_role("main"), "declined")

    await link(page, "Play").click()
    await button(panel(page, "Your people"), "Challenge").click()
    await page.get_by_role("dialog").get_by_label("Game").select_option("Athena")
    await page.get_by_label("Length").select_option("First to 3 wins")
    await button(page, "Send the challenge").click()
    await expect(page).to_have_url(re.compile("/r/"))
    await link(page, "Daily").click()
    await link(theirs, "Play").click()
    await button(theirs.get_by_role("region", name="Now"), "Accept").click()
    await button(page, "Go to the race").click()
    for each in page, theirs:
        await sees_cards(each)
        await expect(each.locator(".call")).to_have_count(0)
    race = await server.race(code_of(theirs))
    assert (race["game"], race["first_to"], race["code"]) == ("athena", 3, code_of(page))


async def test_a_block_ends_a_challenge_until_it_is_lifted_and_a_player_can_hide(server, visit):
    me, south = await server.guest("North"), await server.guest("South")
    await online(server, south)
    await challenge(server, south, me)
    page = await visit_as(visit, server, me, f"players/{south.id}")
    await sees(page, "challenges you")
    await button(page, "Block").click()
    await button(page.get_by_role("dialog"), "Block").click()
    await expect(page.locator(".call")).to_have_count(0)
    await expect(button(page, "Challenge")).to_have_count(0)

    await link(page, "People").click()
    await button(panel(page, "Blocked"), "Unblock").click()
    await expect(panel(page, "Blocked")).to_have_count(0)
    await challenge(server, south, me)
    await button(page, "Later").click()
    await expect(page).to_have_title("People · Samedeal")
    await shows_as(server, me, is_online=True)
    await page.get_by_label("Hide that I am online").check()
    await shows_as(server, me, is_online=False)
