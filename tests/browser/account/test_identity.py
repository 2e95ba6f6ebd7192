"""A tab acts only for the player whom it shows, and follows the browser's other tabs."""

import pytest
from playwright.async_api import expect

from tests.browser.support.pages import (
    PASSWORD,
    button,
    claim,
    guest_of,
    heading,
    new_club,
    sees,
    sees_cards,
    sees_ghost_offer,
    submit,
    visit_as,
)
from tests.support.features.people import is_signed_in, operate

REFUSED = r"40[19] .*api/"


async def second_tab(page, url):
    tab = await page.context.new_page()
    await tab.goto(url)
    return tab


async def swap_cookie(page, server, guest):
    """As another tab's sign-in looks to one that was frozen meanwhile."""
    await page.context.add_cookies([{"name": "samedeal", "value": guest.token, "url": server.url}])


async def names(server):
    return sorted(name for (name,) in await server.sql("SELECT name FROM players"))


async def test_delete_in_an_old_tab_deletes_nobody(server, visit, problems):
    problems.allow(REFUSED)
    north, south = await server.guest("North"), await server.guest("South")
    page = await visit_as(visit, server, north, "account")
    await button(page, "Delete this guest").click()
    await sees(page, "This deletes North")
    await swap_cookie(page, server, south)
    await button(page, "Delete for good").click()
    await expect(heading(page)).to_have_text("The player has changed")
    assert await names(server) == ["North", "South"]
    await button(page, "Continue").click()
    await expect(page.get_by_label("Name", exact=True)).to_have_value("South")


async def test_a_tab_that_knows_of_no_player_does_not_replace_one(server, visit, problems):
    problems.allow(REFUSED)
    page, north = await visit(server.url), await server.guest("North")
    await expect(button(page, "Practise")).to_be_visible()
    await swap_cookie(page, server, north)
    await button(page, "Practise").click()
    await expect(button(page, "Your profile: North")).to_be_visible()
    assert (await names(server), await guest_of(page, server)) == (["North"], north)


async def test_tabs_follow_a_sign_in_a_rename_and_a_sign_out(server, visit):
    await claim(server, "North")
    page = await visit(f"{server.url}/account")
    await expect(heading(page)).to_have_text("Claim your name")
    other = await second_tab(page, f"{server.url}/sign-in")
    await submit(other, "Sign in", username="North", current_password=PASSWORD)
    await expect(heading(page)).to_contain_text("North")

    await button(other, "Your profile: North").click()
    await other.get_by_label("Your name").fill("West")
    await button(other, "Save").click()
    await expect(heading(page)).to_contain_text("West")
    await expect(button(page, "Your profile: West")).to_be_visible()

    await button(page, "Sign out").click()
    await expect(heading(other)).to_have_text("You were signed out")


@pytest.mark.parametrize("reloaded", [False, True])
async def test_a_revoked_sign_in_starts_no_daily_as_a_new_guest(server, visit, problems, reloaded):
    problems.allow(REFUSED)
    north = await claim(server, "North")
    page = await visit_as(visit, server, north, "daily/freecell")
    play = page.locator(".banner button.primary")
    await expect(play).to_be_visible()
    await operate(server, "player", "reset-password", north.id)
    await (page.reload() if reloaded else play.click())
    await expect(heading(page)).to_have_text("You were signed out")
    assert (await names(server), await server.sql("SELECT id FROM races")) == (["North"], [])

    await button(page, "Continue as a guest").click()
    await play.click()
    await sees_cards(page)
    assert len(await names(server)) == 2


@pytest.mark.parametrize("start", ["Practise", "Quick match"])
async def test_a_socket_that_comes_back_to_a_revoked_sign_in_says_so(
    server, visit, problems, start
):
    problems.allow("WebSocket|net::ERR_")
    page = await visit_as(visit, server, await server.guest("North"), "")
    await button(page, start).click()
    await (sees_cards(page) if start == "Practise" else sees_ghost_offer(page, server))
    await server.sql("DELETE FROM tokens")
    await server.restart()
    await expect(heading(page)).to_have_text("You were signed out")


async def test_a_game_goes_on_when_another_tab_changes_the_password(server, visit):
    page = await visit_as(visit, server, await claim(server, "North"), "")
    await button(page, "Practise").click()
    await sees_cards(page)
    other = await second_tab(page, f"{server.url}/account")
    await button(other, "Change password").click()
    async with page.expect_websocket():
        await submit(other, "Change it", current_password=PASSWORD, new_password="second password")
    await expect(page.locator(".connection-status")).to_be_empty()
    await sees_cards(page)


async def test_a_ban_shows_in_a_game(server, visit, problems):
    problems.allow("403")
    north = await server.guest("North")
    page = await visit_as(visit, server, north, "")
    await button(page, "Practise").click()
    await sees_cards(page)
    await operate(server, "player", "ban", north.id, "--reason", "used a solver")
    await expect(heading(page)).to_have_text("You are banned")
    await expect(page.get_by_text("Reason: used a solver")).to_be_visible()
    await button(page, "Sign out").click()
    await expect(heading(page)).not_to_have_text("You are banned")


@pytest.mark.parametrize(("answer", "stays"), [("Keep both", True), ("Sign it out", False)])
async def test_a_guest_who_moves_is_told_of_the_old_browser(server, visit, answer, stays):
    north = await server.guest("North")
    code = (await server.post("/api/me/transfer", by=north))["code"]
    page = await visit(f"{server.url}/transfer#{code}")
    await button(page, "Use the code").click()
    await sees(page, "Your other browser is still signed in")
    await button(page, answer).click()
    if not stays:
        await sees(page, "Only this browser is signed in now")
    assert await is_signed_in(server, north) is stays
    assert (await guest_of(page, server)).id == north.id


async def test_an_organiser_is_told_what_deletion_does_to_each_club(server, visit):
    north = await server.guest("North")
    await new_club(server, north, await server.guest("South"), name="Lunch Break")
    await new_club(server, north, name="Night Owls")
    page = await visit_as(visit, server, north, "account")
    await button(page, "Delete this guest").click()
    for words in ("Lunch Break", "South", "Night Owls"):
        await expect(page.get_by_role("dialog")).to_contain_text(words)


async def test_a_members_page_says_that_the_sign_in_was_revoked(server, visit, problems):
    problems.allow(REFUSED)
    page = await visit_as(visit, server, await server.guest("North"), "")
    await expect(button(page, "Practise")).to_be_visible()
    await server.sql("DELETE FROM tokens")
    await page.get_by_role("link", name="Clubs").click()
    await expect(heading(page)).to_have_text("You were signed out")
