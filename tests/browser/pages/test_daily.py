import re
from datetime import timedelta

import pytest
from playwright.async_api import expect

from tests.browser.support.pages import (
    DAY,
    button,
    code_of,
    finished_race,
    heading,
    link,
    panel,
    resign,
    sees,
    sees_cards,
    visit_as,
    win_daily,
)
from tests.support.features.daily import attempt, pass_days, play_daily, play_out
from tests.support.features.social import follow
from tests.support.wire import eventually


async def test_the_daily_is_two_clicks_away_and_looking_uses_no_attempt(server, visit):
    north = await server.guest("North")
    page = await visit_as(visit, server, north, "", "phone")
    await page.get_by_role("link", name="Athena").click()
    await expect(heading(page)).to_have_text("Daily Athena")
    assert (await server.get("/api/daily/athena", by=north))["attempt"] is None
    await button(page, "Start today’s deal").click()
    await sees_cards(page)
    await expect(button(page, "Hint")).to_be_hidden()
    await page.go_back()
    await link(page, "Resume").click()
    await resign(page)
    await sees(page, "The replay and the review open once")


async def test_a_finished_daily_shows_place_streak_share_and_the_next_in_local_time(server, visit):
    north = await server.guest("North")
    await win_daily(server, north)
    server.clock.advance(DAY)
    await win_daily(server, await server.guest("South"), seconds=50)
    await win_daily(server, north, seconds=200)
    page = await visit_as(
        visit, server, north, "daily/freecell", timezone_id="Asia/Kolkata", locale="en-GB"
    )
    attempt = (await server.get("/api/daily/freecell", by=north))["attempt"]
    await expect(page.locator(".figures dd")).to_have_text(
        ["2nd of 2", str(attempt["points"]), "2"]
    )
    await sees(page, re.compile("Next deal at 0?5:30"))
    shared = f"{attempt['share']}\n{server.url}/daily/freecell"
    await expect(page.get_by_label("Your result to share")).to_have_value(shared)


async def test_an_attempt_begun_before_midnight_can_be_resumed_after_it(server, visit):
    north = await server.guest("North")
    server.clock.advance(DAY / 2 - 600)
    code = (await server.post("/api/daily/freecell", by=north))["code"]
    await server.start(code, north)
    server.clock.advance(1200)
    page = await visit_as(visit, server, north, "daily/freecell")
    await link(page, "Resume").click()
    await sees_cards(page)
    assert code_of(page) == code


async def test_a_result_page_belongs_to_its_own_day(server, visit):
    north = await server.guest("North")
    await win_daily(server, await server.guest("South"))
    server.clock.advance(DAY / 2 - 660)
    code = await win_daily(server, north, seconds=1200)
    page = await visit_as(visit, server, north, "daily/freecell", "phone")
    await sees(page, "2nd of 2")
    await link(page, "See your result").click()
    attempt = (await server.get("/api/daily/freecell?date=2031-03-12", by=north))["attempt"]
    for _ in "that night", "the day after":
        figures = ["2nd of 2", str(attempt["points"]), "1"]
        await expect(page.locator(".figures dd")).to_have_text(figures)
        await expect(page.get_by_label("Your result to share")).to_have_value(
            re.compile("^Samedeal FreeCell 2031-03-12")
        )
        assert code_of(page) == code
        server.clock.advance(DAY)
        await page.reload()


@pytest.mark.parametrize("hours_ahead", [-30, 0, 13])
async def test_the_daily_page_follows_the_servers_midnight(server, visit, hours_ahead):
    page = await visit(None, locale="en-GB")
    await page.clock.install(time=server.clock.now() + timedelta(hours=hours_ahead))
    await page.goto(f"{server.url}/daily/freecell")
    await sees(page, "12 Mar 2031")
    await sees(page, re.compile("Next deal at .*, in (12 h|11 h 59 min)$"))
    server.clock.advance(DAY / 2 + 60)
    await page.clock.fast_forward("12:01:00")
    await expect(page.locator(".eyebrow")).to_have_text("13 Mar 2031")


async def test_the_archive_and_a_past_days_board_link_to_replays(server, visit):
    slower = await win_daily(server, await server.guest("South"), seconds=200)
    best = await win_daily(server, await server.guest("North"))
    page = await visit(f"{server.url}/leaderboards/freecell/day", "phone")
    await sees(page, "South")
    await expect(page.get_by_role("link", name="Replay")).to_have_count(0)

    await pass_days(server)
    await page.goto(f"{server.url}/daily/freecell")
    await panel(page, "Archive").get_by_role("link", name="Replay").click()
    await sees(page, "Move 0 of")
    assert code_of(page) == best
    await page.go_back()
    await panel(page, "Archive").get_by_role("link", name="results").click()
    await page.get_by_role("link", name=re.compile("Replay .South")).click()
    await sees(page, "Move 0 of")
    assert code_of(page) == slower


async def test_yesterdays_daily_can_be_played_from_the_archive(server, visit):
    await win_daily(server, await server.guest())
    server.clock.advance(DAY)

    async def archived():
        return (await server.get("/api/daily/freecell/archive"))["days"]

    [yesterday] = await eventually(archived)
    page = await visit(f"{server.url}/daily/freecell")
    await panel(page, "Archive").get_by_role("button").click()
    await sees_cards(page)
    assert (await server.race(code_of(page)))["deal"] == yesterday["deal"]


@pytest.mark.parametrize("year", [2020, 2040])
async def test_a_leaderboard_leads_up_to_the_servers_day_whatever_the_devices(server, visit, year):
    page = await visit()
    await page.clock.set_fixed_time(f"{year}-01-01")
    await page.goto(f"{server.url}/leaderboards/freecell/day")
    today = await page.locator(".dates b").inner_text()
    await link(page, "Earlier").click()
    await link(page, "Later").click()
    await expect(page.locator(".dates b")).to_have_text(today)
    await expect(link(page, "Later")).to_have_count(0)


async def test_a_leaderboard_shows_my_place_beyond_its_first_page(server, visit):
    for number in range(21):
        await win_daily(server, await server.guest(f"Rival {number}"), seconds=60 + 20 * number)
    north = await server.guest("North")
    await win_daily(server, north, seconds=3000)
    page = await visit_as(visit, server, north, "leaderboards")
    await sees(page, "You are 22nd")
    await expect(page.locator("tbody tr")).to_have_count(21)
    await link(page, "Next").click()
    await expect(page.locator("tbody .name")).to_have_text(["Rival 20", "North"])
    await link(page, "Week").click()
    await link(page, "Players around me").click()
    await expect(link(page, "Players around me")).to_be_hidden()
    await expect(page.locator("tr.mine")).to_contain_text("Won 1 of 1")
    await link(page, "Earlier").click()
    await sees(page, "Nobody has a result here yet")


async def test_a_result_held_by_fair_play_says_why(serve, visit):
    server = await serve(fair_play=True, frozen=True)
    north = await server.guest("North")
    code = await win_daily(server, north, seconds=1)
    page = await visit_as(visit, server, north, f"r/{code}")
    await sees(page, "faster than a person can play")


async def test_a_players_page_has_history_best_times_and_the_score_against_me(server, visit):
    north, south = await server.guest("North"), await server.guest("South")
    await win_daily(server, north, seconds=130)
    await finished_race(server, north, south)
    page = await visit_as(visit, server, south, f"players/{north.id}")
    await expect(page.locator(".banner .figures dd")).to_have_text(["2", "2", "0–1"])
    await expect(panel(page, "Best times")).to_contain_text(re.compile(r"2:\d\d\.\d"))
    await expect(panel(page, "History").get_by_role("listitem")).to_contain_text(
        [re.compile("Race.*1st of 2"), "Daily"]
    )
    await panel(page, "History").get_by_role("link").first.click()
    await expect(heading(page)).to_contain_text(re.compile("North.? wins"))


async def test_the_games_tabs_wrap_in_a_window_too_narrow_for_them(server, visit):
    page = await visit(f"{server.url}/daily", (720, 500))
    tabs = page.get_by_role("navigation", name="Game")
    await tabs.evaluate("tabs => tabs.append(tabs.lastChild.cloneNode(true))")  # a seventh game
    assert await tabs.evaluate("tabs => tabs.scrollWidth <= tabs.clientWidth")


async def test_the_featured_game_leads_until_it_has_been_played(server, visit):
    north, featured = await server.guest("North"), (await server.get("/api/daily"))["featured"]
    page = await visit_as(visit, server, north, "")
    await sees(page, "Today’s featured game")
    await expect(link(page, "Play the daily")).to_have_attribute("href", f"daily/{featured}")
    await link(page, "Daily").click()
    await expect(page.locator(".tabs [aria-current]")).to_have_attribute(
        "href", f"daily/{featured}"
    )
    await play_daily(server, north, featured, moves=1)
    await link(page, "Play").click()
    await expect(page.get_by_role("region", name="Now")).to_contain_text("Today’s deal")


async def test_a_result_leads_to_the_followed_and_next_morning_to_the_winners_game(server, visit):
    north, south, west, late = [await server.guest(n) for n in ("North", "South", "West", "Late")]
    await follow(server, north, west)
    await win_daily(server, south)
    await win_daily(server, west, seconds=300)
    code = await win_daily(server, north, seconds=200)
    running = await attempt(server, late)
    page = await visit_as(visit, server, north, f"r/{code}", "phone")
    await sees(page, "Faster than 50% of the other players")
    await link(page, "1st of 2 among people you follow").click()
    await expect(page.locator("tbody .name")).to_have_text(["North", "West"])

    await pass_days(server)
    await link(page, "Play").click()
    await sees(page, "Yesterday’s FreeCell: 2nd of 3 so far")
    await expect(link(page, "Compare with the winner")).to_have_count(0)
    await play_out(server, running, moves=2)
    await pass_days(server, 0)
    await page.reload()
    await sees(page, re.compile("Yesterday’s FreeCell: 2nd of 4$"))
    await link(page, "Compare with the winner").click()
    await sees(page.locator(".review-summary"), "South")

    page = await visit_as(visit, server, south, "daily/calendar")
    await page.get_by_role("button", name=re.compile("12.*FreeCell won")).click()
    await expect(link(page, "Compare with the runner-up")).to_be_visible()
    await button(page.get_by_role("listitem").filter(has_text="1st of 4"), "Practise").click()
    await sees_cards(page)
    await resign(page)
    await sees(panel(page, "The daily of"), "75% of 4 players won")


async def test_an_unconfirmed_result_is_called_so_on_the_next_day(serve, visit):
    server = await serve(frozen=True, fair_play=True, heartbeat=3600)
    guest = await server.guest("North")
    await play_daily(server, guest, seconds=30)
    await pass_days(server)
    page = await visit_as(visit, server, guest, "daily/freecell")
    await sees(page, "Solved in 0:30.0 · unconfirmed")
    await page.goto(f"{server.url}/daily/calendar?date=2031-03-12")
    await expect(link(page, "Off the board: unconfirmed")).to_be_visible()
