"""Pasting a layout, and a player's statistics."""

from datetime import timedelta

import pytest
from playwright.async_api import expect

from tests.browser.pages.test_tournaments import assert_fit_for_a_phone
from tests.browser.support.pages import button, panel, sees, sees_cards, sees_rows, visit_as
from tests.server.features.statistics.test_statistics import store_history
from tests.support.clock import NOON

pytestmark = pytest.mark.databases("sqlite")

DEAL_4 = """KS 2C 6D 9S TC JC 9C
QC AC TS 5S TH QD 7D
3D KH QS AS 7C KC 4S
JS 8C 4D 8H 3H 2D AD
5D AH 4H 8D 7H 8S
KD 9D 2S 4C 2H 6H
6S 6C QH 5H JH 9H
3S 5C 7S 3C TD JD"""


async def test_a_pasted_layout_is_checked_asked_about_and_practised(server, visit, problems):
    problems.allow("400.*api/layouts")
    page = await visit(f"{server.url}/layout/freecell", "phone")
    text = page.get_by_label("Layout")
    await text.fill(DEAL_4.replace("JD", "KS"))
    await button(page, "Read the layout").click()
    await expect(page.get_by_role("alert")).to_contain_text("KS")
    await expect(page.get_by_role("alert")).to_be_in_viewport()

    await text.fill(" ".join(DEAL_4.lower().replace("t", "10").split()))
    await button(page, "Read the layout").click()
    await sees(page, "Which do you mean?")
    await expect(button(page, "Practise it")).to_have_count(0)
    await page.get_by_label("pile by pile").check()
    await sees(page, "The solver can win it.")
    await assert_fit_for_a_phone(page)
    await button(page, "Practise it").click()
    await page.wait_for_url("**/r/*")
    await sees_cards(page)
    await expect(page.locator(".playing-card[data-card=JD]")).to_have_attribute("data-in", "t8")


async def test_a_players_weeks_and_their_earlier_games_of_a_deal(server, visit):
    north = await server.guest("North")
    games = [
        {"ended_at": NOON - timedelta(weeks=ago), "time_ms": seconds * 1000, "state": state}
        | {"chosen_number": 617}
        for ago, seconds, state in [
            (2, 300, "won"),
            (2, 9, "resigned"),
            (0, 90, "won"),
            (0, 70, "won"),
        ]
    ]
    await server.database.write(store_history, north.id, games)
    page = await visit_as(visit, server, north, f"players/{north.id}", "phone")
    weeks = panel(page, "Week by week")
    await expect(weeks.locator("dd")).to_have_text(["3 of 4", "2", "2"])
    await expect(
        weeks.get_by_role("img", name="Median time by week: from 5:00 to 1:20")
    ).to_be_visible()
    await weeks.get_by_text("As a table").click()
    rows = [
        ["Mar 10, 2031", "2 of 2", "100%", "1:20", "1:10"],
        ["Feb 24, 2031", "1 of 2", "50%", "5:00", "5:00"],
    ]
    await sees_rows(weeks, rows)
    await assert_fit_for_a_phone(page)
    await weeks.get_by_label("Hard").check()
    await sees(weeks, "No such games yet.")

    await page.goto(server.url)
    await page.get_by_role("radio", name="FreeCell").check()
    await button(page, "Grade or deal…").click()
    await page.get_by_label("Or a deal number").fill("#617")
    await sees(page, "You have played it 4 times, and solved it 3 times, in 1:10.0 at best.")


async def test_a_lobby_works_when_the_earlier_games_cannot_be_loaded(server, visit, problems):
    problems.allow("ERR_FAILED.*earlier-games.js")
    north = await server.guest("North")
    code = await server.new_race(north, seats=2, deal={"number": 617})
    page = await visit_as(visit, server, north, "static/icon.svg")
    await page.route("**/earlier-games.js", lambda route: route.abort())
    await page.goto(f"{server.url}/r/{code}", wait_until="networkidle")
    await expect(page.locator(".lobby-panels")).to_be_visible()
