"""Reporting, the moderators' console and an organiser's strikes, on a phone."""

import asyncio

from playwright.async_api import expect

from tests.browser.support.pages import (
    button,
    finished_race,
    heading,
    link,
    new_club,
    panel,
    sees,
    visit_as,
    win_daily,
)
from tests.support.features.moderation import new_moderator, report
from tests.support.features.tournaments import guests, new_cup


async def moderator(server, name):
    return (await new_moderator(server, name)).guest


async def send_report(page, reason, subject=None):
    await button(page, "Report").click()
    if subject:
        await choose(page.get_by_label("Who or what?"), subject)
    await page.get_by_label("What is wrong?").fill(reason)
    await button(page, "Send the report").click()
    await sees(page.get_by_role("dialog"), "Thank you")
    await button(page, "Done").click()


async def choose(menu, label):
    """Names stand between invisible marks, which keep them from reordering their neighbours."""
    await expect(menu).to_be_visible()
    texts = await menu.locator("option").all_text_contents()
    plain = [text.replace("\u2068", "").replace("\u2069", "") for text in texts]
    await menu.select_option(index=plain.index(label))


def case(page, label):
    return page.get_by_role("article").filter(has=page.locator(".eyebrow", has_text=label))


async def test_a_report_is_made_acted_on_and_undone_from_a_phone(server, visit):
    north, south = await moderator(server, "North"), await server.guest("South")
    await win_daily(server, south)

    async def board():
        return [e["name"] for e in (await server.get("/api/daily/freecell/leaderboard"))["entries"]]

    visitor = await visit(f"{server.url}/leaderboards/freecell/day", "phone", has_touch=True)
    await send_report(visitor, "Nobody is <b>that</b> fast", "South’s result")
    await visitor.get_by_role("link", name="South").tap()
    await expect(heading(visitor)).to_have_text("South")
    await send_report(visitor, "A rude name")
    await visitor.goto(f"{server.url}/moderation")
    await expect(heading(visitor)).to_have_text("For moderators only")
    await expect(link(visitor, "Moderation")).to_have_count(0)

    page = await visit_as(visit, server, north, "", "phone", has_touch=True)
    await link(page, "Moderation").tap()
    await sees(page, "2 cases in the queue")
    await link(page, "Open the queue").tap()
    result, player = case(page, "result"), case(page, "player")
    await sees(result, "Nobody is <b>that</b> fast")
    await sees(result, "The replay opens when the deal does")
    await button(result, "Strike").tap()
    await sees(result, "Struck the result of South")
    assert await board() == []
    await button(result, "Undo").tap()
    await sees(result, "Undone")
    assert await board() == ["South"]

    reported = await visit_as(visit, server, south, "daily/freecell", "phone")
    await player.get_by_text("Give your own reason").tap()
    await player.get_by_label("Reason").fill("it offends")
    await player.get_by_label("New name").fill("West")
    await button(player, "Rename").tap()
    await sees(player, "Renamed South to West")
    assert await board() == ["West"]
    await sees(reported.get_by_label("Notifications"), "it offends")
    await expect(reported.get_by_role("button", name="Your profile")).to_contain_text("West")
    await button(reported, "OK").click()
    await expect(reported.get_by_text("it offends")).to_have_count(0)

    await link(page, "Log").tap()
    lines = page.get_by_role("main").get_by_role("listitem")
    await expect(lines).to_contain_text(["It offends", "Undid: struck", "not played fairly"])
    await button(lines.first, "Undo").tap()
    await expect(lines.first).to_contain_text("Undid the rename to West")
    assert await board() == ["South"]


async def test_a_case_says_why_it_cannot_be_judged_or_who_was_first(server, visit, problems):
    north, east = await moderator(server, "North"), await new_moderator(server, "East")
    south = await server.guest("South")
    code = await finished_race(server, south, north)
    club = await new_club(server, south)
    await report(server, None, player=south.id, code=code)
    await report(server, None, club=club["invitation"])

    page = await visit_as(visit, server, north, "moderation/queue", "phone")
    await sees(case(page, "result"), "you played")
    await expect(button(case(page, "result"), "Strike")).to_have_count(0)
    await east.act("dismiss", f"club:{club['id']}")
    problems.allow("status of 409")
    await button(case(page, "club"), "Rename").click()
    await expect(case(page, "club").get_by_role("alert")).to_contain_text("East")
    await sees(case(page, "club"), "This case has left the queue")

    await link(case(page, "result"), "Watch the replay").click()
    await expect(heading(page)).to_have_text("FreeCell replay")


async def test_undo_says_that_it_is_unavailable_until_the_case_is_read_again(server, visit):
    north, south = await moderator(server, "North"), await server.guest("South")
    await report(server, None, player=south.id)
    page = await visit_as(visit, server, north, "moderation/queue")
    answered = asyncio.Event()

    async def answer_late(route):
        await answered.wait()
        await route.continue_()

    await page.route("**/api/moderation/cases?*", answer_late)
    await button(page, "Ban").click()
    await expect(button(page, "Undo")).to_be_disabled()
    answered.set()
    await button(page, "Undo").click()
    await sees(page, "Undone")


async def test_a_moderator_bans_from_a_profile_blocks_a_word_and_invites(server, visit):
    north, south = await moderator(server, "North"), await server.guest("South")
    page = await visit_as(visit, server, north, f"players/{south.id}", "phone")
    await link(page, "Moderate").click()
    await button(page, "Ban").click()
    await expect(button(page, "Lift the ban")).to_be_visible()
    assert (await server.request("GET", "/api/me/races", by=south)).status == 403

    await link(page, "Blocklist").click()
    await page.get_by_label("Word or phrase").fill(" Turnip ")
    await page.get_by_label("Name", exact=True).fill("Big Turn1p")
    for action, outcome, verdict in (
        ("Save", "now blocked", "Refused"),
        ("Undo", "now follows", "This name is allowed"),
    ):
        await button(page, action).click()
        await sees(page, outcome)
        await button(page, "Check").click()
        await sees(panel(page, "Try a name"), verdict)

    await link(page, "Invitations").click()
    await page.get_by_label("Note").fill("Class 4")
    await button(page, "Make a link").click()
    assert (await page.get_by_label("The new link").input_value()).startswith(
        f"{server.url}/invite#"
    )
    await button(page, "Revoke").click()
    await sees(page.get_by_role("listitem").filter(has_text="Class 4"), "Revoked")


async def test_an_organiser_strikes_a_result_and_undoes_it(server, visit):
    north, east, south = await guests(server, 3)
    club = await new_club(server, north, east, south)
    cup = await new_cup(server, north, east, south, format="league", rounds=1, club=club["id"])
    await cup.play(east, south, scoring=2)
    await cup.until(status="finished")
    before = await cup.table("points")

    page = await visit_as(visit, server, north, f"tournaments/{cup.id}", "phone")
    await button(page, "Strike a result").click()
    await choose(page.get_by_role("combobox"), "East’s result in round 1")
    await page.get_by_label("Reason").fill("had help")
    await button(page, "Strike it").click()
    await sees(panel(page, "Struck results"), "Had help")
    assert [name for _, name, _ in await cup.table("points")] == ["South", "East"]
    await button(page, "Undo").click()
    await expect(page.get_by_text("Had help")).to_have_count(0)
    assert await cup.table("points") == before
