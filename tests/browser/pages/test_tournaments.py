"""Tournaments as their players and organisers see them."""

import re
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.browser.app.test_every_screen import (
    MARKUP,
    TOO_WIDE_WITH_LARGE_TEXT,
    WIDE_AND_RIGHT_TO_LEFT,
    assert_accessible,
)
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
)
from tests.support.features.tournaments import guests, new_cup
from tests.support.wire import eventually

pytestmark = pytest.mark.databases("sqlite")


async def enter(page, name):
    await page.get_by_label("Your name").fill(name)
    await button(page, "Enter").click()
    await sees(page, "You are in.")


async def make_a_move(page):
    """A draw is enough to come first against someone who makes no move."""
    await sees_cards(page)
    await page.locator(".playing-card[data-in=stock]").last.click(force=True)
    await expect(page.locator(".playing-card[data-in=waste]")).not_to_have_count(0)


async def assert_fit_for_a_phone(page):
    await assert_accessible(page)
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert await page.evaluate(TOO_WIDE_WITH_LARGE_TEXT) == []
    await expect(page.locator("img[src=x]")).to_have_count(0)


async def test_two_browsers_play_a_knockout_to_its_podium(server, visit):
    north = await visit(f"{server.url}/tournaments")
    await button(north, "New tournament").click()
    await north.get_by_label("Tournament name").fill("Friday Cup")
    await north.get_by_label("Each tie").select_option("2")
    await north.get_by_label("Game of this round").select_option("candike")
    await button(north, "Create the tournament").click()
    await expect(heading(north)).to_have_text("Friday Cup")
    await enter(north, "North")
    await expect(button(north, "Start now")).to_be_disabled()
    south = await visit(await north.get_by_label("The tournament’s link").input_value(), "phone")
    await enter(south, "South")
    await expect(button(south, "Start now")).to_have_count(0)

    # South practises while waiting, and is called rather than taken from that game.
    practice = await server.new_race(await guest_of(south, server), seats=1)
    await south.goto(f"{server.url}/r/{practice}")
    await button(south, "Deal the cards").click()
    await sees_cards(south)
    await button(north, "Start now").click()
    await button(north, "Start").click()
    await north.wait_for_url(re.compile("/r/"))
    await expect(south).to_have_title(re.compile("Your race is ready"))
    assert code_of(south) == practice
    await sees(north, "Friday Cup\u2069 · Final, race 1")
    await sees(north, "Once it starts, this race is listed")
    await link(south, "Go to your race").click()

    for is_last in False, True:
        await make_a_move(north)
        code = code_of(north)
        await south.wait_for_url(re.compile(code))
        await resign(south)
        await resign(north)
        if not is_last:
            await north.wait_for_url(lambda url, played=code: played not in url)

    for page in north, south:
        await link(page, "Back to the tournament").click()
        steps = page.locator(".cup-podium li")
        await expect(steps).to_have_text(["North1st", "South2nd"])
    await sees(south, "You came 2nd of 2.")
    await expect(south.locator(".tie .wins")).to_have_text(["2", "0"])
    await expect(link(south, "Replay 2")).to_have_attribute("href", f"r/{code}/replay")
    await assert_fit_for_a_phone(south)

    await button(north, "Results as text").click()
    await expect(north.get_by_role("textbox", name="Results")).to_have_value(
        re.compile("Friday Cup.*North.*South", re.S)
    )
    await north.keyboard.press("Escape")
    async with north.expect_download() as saved:
        await button(north, "Download CSV").click()
    assert "North" in Path(await (await saved.value).path()).read_text("utf-8-sig")
    await north.locator(".cup-podium a").first.click()
    await expect(panel(north, "Podium places")).to_contain_text("Friday Cup")


async def test_an_organiser_runs_a_clubs_weekly_league_from_a_phone(server, visit):
    north = await server.guest("North")
    members = [await server.guest(name) for name in (MARKUP, WIDE_AND_RIGHT_TO_LEFT, "West")]
    club = await new_club(server, north, *members)
    zone = "America/New_York"
    page = await visit_as(visit, server, north, f"clubs/{club['id']}", "phone", timezone_id=zone)
    await page.clock.set_system_time(server.clock.now())
    await button(page, "New tournament").click()
    await page.get_by_label("Tournament name").fill(MARKUP)
    await page.get_by_label("League", exact=True).check()
    await button(page, "Rotate with another game").click()
    await page.get_by_label("Game of this round").last.select_option("munger")
    await page.get_by_label("At a set time").check()
    await page.get_by_label("Repeat").select_option("weekly")
    await page.get_by_label("Date and time").fill("2031-07-04T19:30")
    await page.get_by_text("Breaks, time limits and house rules").click()
    await page.get_by_label("No undo").check()
    await assert_fit_for_a_phone(page)
    await button(page, "Create the tournament").click()
    await expect(heading(page)).to_have_text(MARKUP)

    path = f"/api/tournaments/{page.url.rpartition('/')[2]}"
    made = await server.get(path, by=north)
    assert made["club"]["id"] == club["id"]
    assert (made["format"], made["games"][1]) == ("league", "munger")
    assert made["repeat"] == {"every": "weekly", "zone": zone}
    assert made["starts_at"] == "2031-07-04T23:30:00Z"
    assert made["house_rules"] == {"undo": False, "restart": True, "auto": True}

    for member in members:
        await server.post(f"{path}/entries", by=member)
    await page.get_by_role("button", name=re.compile("Remove .West")).click()
    await button(page, "Remove").click()
    await expect(page.locator(".entrants li")).to_have_count(2)
    await button(page, "Start now").click()
    await button(page, "Start").click()
    await button(page, "Pause between rounds").click()
    await expect(button(page, "Resume")).to_be_visible()

    async def called():
        return (await server.get(path, by=members[0]))["your_race"]

    winner, loser = await server.start(await eventually(called), *members[:2])
    await loser.tell("resign")
    await winner.play(await server.winning_line(winner.code))
    await sees(page, "Paused. Next: Round 2 of 3.")
    await expect(page.locator("tbody [data-title=Points]")).to_have_text(["2", "0"])
    await expect(link(page, "Replay")).to_have_attribute("href", f"r/{winner.code}/replay")
    await assert_fit_for_a_phone(page)
    await button(page, "Cancel the tournament").click()
    await button(page, "Cancel it").click()
    await sees(page, "The organiser cancelled it.")
    await link(page, "The next tournament").click()
    await expect(button(page, "Enter")).to_be_visible()


async def test_an_organiser_is_called_from_any_page_to_judge_a_held_win(serve, visit):
    strict = await serve(frozen=True, fair_play=True)
    north, east, south = await guests(strict, 3)
    cup = await new_cup(strict, north, east, south)
    await cup.play(south, east, solve=True)
    await cup.until(status="finished")
    page = await visit_as(visit, strict, north, "")
    await sees(page, "1 held win to judge")
    await link(page, "Judge").click()
    await expect(page.locator(".call")).to_have_count(0)
    await button(page, "Strike").click()
    await button(page, "Strike it").click()
    await sees(page, "Final: you struck")
    await button(page, "Undo").click()
    await button(page, "Release").click()
    await expect(button(page, "Release")).to_have_count(0)
    assert await cup.podium() == [(1, "South"), (2, "East")]
