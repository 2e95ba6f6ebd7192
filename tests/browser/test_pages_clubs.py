import re
from datetime import timedelta

from playwright.async_api import expect

from tests.browser.pages import (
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


async def test_an_event_is_created_played_deal_by_deal_and_downloaded(server, visit):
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
    await sees(await visit(page.url), "Club event")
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
