import re
from datetime import timedelta

import pytest
from playwright.async_api import expect

from tests.browser.support.pages import (
    button,
    code_of,
    guest_of,
    heading,
    link,
    new_club,
    panel,
    resign,
    sees,
    sees_cards,
    visit_as,
    win_daily,
)
from tests.support.features.people import new_event, play_deal


async def comes_back_to(page):
    await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


async def test_a_club_is_founded_joined_by_its_link_and_left(server, visit):
    page = await visit(f"{server.url}/clubs")
    await page.get_by_label("Club name").fill("Lunch Break")
    await button(page, "Create the club").click()
    url = await page.get_by_label("Invitation link").input_value()

    theirs = await visit(url, "phone")
    await theirs.get_by_label("Your name").fill("South")
    await button(theirs, "Ask to join").click()
    await sees(theirs, "Waiting to be admitted")
    await comes_back_to(page)
    await page.get_by_role("button", name="Admit").click()
    await sees(page, "2\u00a0members")

    await win_daily(server, await guest_of(theirs, server))
    await win_daily(server, await server.guest("Stranger"))
    await comes_back_to(theirs)
    await theirs.get_by_role("link", name="Lunch Break").click()
    await link(theirs, "Club boards").click()
    await link(theirs, "Week").click()
    await sees(theirs, "Won 1 of 1")
    await expect(theirs.locator("td .name")).to_have_text(["South"])
    await link(theirs, "Lunch Break").click()
    await button(theirs, "Leave the club").click()
    await button(theirs, "Leave").click()
    await expect(heading(theirs)).to_have_text("Clubs")
    await expect(theirs.locator(".tile")).to_have_count(0)


async def test_an_organiser_removes_a_member_and_renames_the_club(server, visit):
    north = await server.guest("North")
    club = await new_club(server, north, await server.guest("South"))
    page = await visit_as(visit, server, north, f"clubs/{club['id']}")
    await page.get_by_role("button", name=re.compile("Remove .South")).click()
    await button(page, "Remove").click()
    await expect(panel(page, "Members").locator(".name")).to_have_text(["North"])
    await button(page, "Club settings").click()
    await page.get_by_label("Club name").fill("Night Shift")
    await button(page, "Save").click()
    await expect(heading(page)).to_have_text("Night Shift")


async def test_an_event_is_created_played_deal_by_deal_and_downloaded(server, visit, problems):
    north = await server.guest("North")
    club = await new_club(server, north)
    page = await visit_as(visit, server, north, f"clubs/{club['id']}")
    await button(page, "New event").click()
    await page.get_by_label("Event name").fill("Winter Cup")
    await button(page, "Add a deal").click()
    closes = server.clock.now() + timedelta(days=3)
    await page.get_by_label("Closes").fill(f"{closes:%Y-%m-%dT%H:%M}")
    await page.get_by_text("Opening, time limit and points").click()
    await page.get_by_label("Points by place").fill(" 10, 6 4")
    await button(page, "Create the event").click()

    await button(page, "Play deal 1").click()
    await sees_cards(page)
    await expect(page.get_by_role("button", name="Hint")).to_have_count(0)
    socket = await server.connect(code_of(page), north)
    await socket.play(await server.winning_line(socket.code))
    await page.reload()
    await sees(page, "Winter Cup")
    problems.allow("404")
    await expect(heading(await visit(page.url))).to_have_text("Not found")
    await link(page, "Back to the event").click()
    await button(page, "Play deal 2").click()
    await resign(page)
    await link(page, "Back to the event").click()
    await expect(link(page, "Your result")).to_have_count(2)
    await expect(panel(page, "Table").locator("td").last).to_have_text("10")

    async with page.expect_download() as saving:
        await button(page, "Download CSV").click()
    assert (await (await saving.value).path()).read_bytes().startswith(b"\xef\xbb\xbfplace,name")
    await button(page, "Close now").click()
    await button(page, "Close it").click()
    await sees(page, "Ended")


async def test_someone_who_is_declined_is_told_and_can_dismiss_it(server, visit):
    north, south = await server.guest("North"), await server.guest("South")
    club = await server.post("/api/clubs", {"name": "Lunch Break"}, by=north)
    await server.post("/api/memberships", {"invitation": club["invitation"]}, by=south)
    page = await visit_as(visit, server, south, "clubs", "phone")
    await sees(page, "Waiting to be admitted")
    await server.request("DELETE", f"/api/clubs/{club['id']}/members/{south.id}", by=north)
    await comes_back_to(page)
    await sees(page, "declined your request")
    await page.goto(f"{server.url}/clubs/join/{club['invitation']}")
    await sees(page, "declined your request to join. You can ask again.")
    await page.goto(f"{server.url}/clubs")
    await button(page, "Dismiss").click()
    await expect(page.locator("main .notice")).to_have_count(0)


async def test_namesakes_differ_in_a_clubs_lists_on_a_phone(server, visit):
    north, *twins = [await server.guest(name) for name in ("North", "Sam", "Sam")]
    club = await new_club(server, north, *twins)
    page = await visit_as(visit, server, north, f"clubs/{club['id']}", "phone")
    await expect(panel(page, "Members").locator("li")).to_have_count(3)
    assert len(set(await panel(page, "Members").locator(".person").all_inner_texts())) == 3
    removals = await page.get_by_role("button", name="Remove").all()
    assert len({await each.get_attribute("aria-label") for each in removals}) == 2
    await button(page, "Club settings").click()
    assert len(set(await page.get_by_role("option").all_inner_texts())) == 3

    event = await new_event(server, club, north)
    for twin in twins:
        await play_deal(server, event, twin, moves=1)
    await page.goto(f"{server.url}/{event.removeprefix('/api/')}")
    await expect(panel(page, "Table").locator(".person")).to_have_count(2)
    assert len(set(await panel(page, "Table").locator(".person").all_inner_texts())) == 2


@pytest.mark.parametrize("deals", [3, 10])
async def test_an_events_table_shows_every_deal_and_the_points_at_any_width(server, visit, deals):
    north = await server.guest("Wolfgang Amadeus Mozart")
    club = await new_club(server, north)
    event = await new_event(server, club, north, games=["freecell"] * deals, points=[10_000])
    for number in range(1, deals + 1):
        await play_deal(server, event, north, number, moves=1)
    page = await visit_as(visit, server, north, event.removeprefix("/api/"))
    cells = panel(page, "Table").locator("td:not(.minor)")
    await expect(cells).to_have_count(deals + 3)
    for width in (320, 700, 1040, 1280):
        await page.set_viewport_size({"width": width, "height": 800})
        frame = await page.locator(".event-table").bounding_box()
        for cell in await cells.all():
            box = await cell.bounding_box()
            assert box["x"] + box["width"] <= frame["x"] + frame["width"] + 1 <= width


async def test_an_events_points_are_read_in_any_digits_and_refused_in_words(
    server, visit, problems
):
    problems.allow("400")
    north = await server.guest("North")
    club = await new_club(server, north)
    page = await visit_as(visit, server, north, f"clubs/{club['id']}")
    await button(page, "New event").click()
    await page.get_by_label("Event name").fill("Winter Cup")
    closes = server.clock.now() + timedelta(days=3)
    await page.get_by_label("Closes").fill(f"{closes:%Y-%m-%dT%H:%M}")
    await page.get_by_text("Opening, time limit and points").click()
    for typed, answer in [
        ("50000, 20000", "from 0 to 10,000"),
        ("ten", "Points are whole numbers"),
        ("۱۰، ۶，４", "Points by place: 10, 6, 4."),
    ]:
        await page.get_by_label("Points by place").fill(typed)
        await button(page, "Create the event").click()
        await sees(page, answer)
