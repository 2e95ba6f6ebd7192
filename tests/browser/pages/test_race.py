import re

import pytest
from playwright.async_api import expect

from tests.browser.support.pages import (
    DEAL,
    LINE,
    button,
    code_of,
    finished_race,
    guest_of,
    heading,
    join,
    link,
    panel,
    resign,
    sees,
    sees_cards,
    sees_rows,
    visit_as,
)
from tests.browser.support.table import Table
from tests.support.lines import KnownDeals
from tests.support.wire import eventually


async def racing_a_rival(server, visit, *size, **options):
    """North's page at the table, and the socket of South."""
    north, south = await server.guest("North"), await server.guest("South")
    code = await server.new_race(south, seats=2, deal=DEAL)
    rival = await server.connect(code, south)
    await rival.tell("ready")
    page = await visit_as(visit, server, north, f"r/{code}", *size, **options)
    await join(page)
    await sees_cards(page)
    await rival.next("snapshot")
    return page, rival


async def test_two_friends_race_in_two_clicks_each_and_rematch_in_one(serve, visit):
    server = await serve(countdown=60, frozen=True)
    host = await visit(server.url)
    await button(host, "Race a friend").click()
    await button(host, "I’m ready").click()
    friend = await visit(await host.get_by_label("Link to this race").input_value(), "phone")
    await join(friend, "South")
    await expect(friend.locator(".count-card")).to_have_text(re.compile(r"\d+"))
    prepared = await friend.wait_for_selector(".felt", state="attached")
    assert not await prepared.is_visible()
    await expect(friend.get_by_role("button")).to_have_count(0)
    server.clock.advance(60)
    await sees_cards(host)
    await sees_cards(friend)
    assert await prepared.is_visible()
    await expect(friend.locator(".countdown")).to_have_count(0)

    await resign(host)
    await button(host, "Rematch").click()  # while the friend still plays
    await sees(host, "Round 2")
    await resign(friend)
    await button(friend, "Join the rematch").click()
    await expect(friend.locator(".countdown")).to_contain_text("Round 2")
    assert friend.url == host.url


async def test_opening_a_link_takes_no_seat_and_makes_no_guest(server, visit):
    code = await server.new_race(await server.guest(), seats=2)
    page = await visit(f"{server.url}/r/{code}")
    await expect(button(page, "Join the race")).to_be_visible()
    assert (await server.race(code))["standings"] == []
    assert await page.context.cookies() == []


async def test_leaving_a_lobby_frees_the_seat_and_going_back_does_not_retake_it(server, visit):
    code = await server.new_race(await server.guest(), seats=2)
    page = await visit(f"{server.url}/r/{code}")
    await join(page)
    await button(page, "Leave").click()

    async def is_empty():
        return not (await server.race(code))["standings"]

    await eventually(is_empty)
    await page.go_back()
    await expect(button(page, "Join the race")).to_be_visible()


async def test_a_rivals_progress_and_win_show_above_the_table(server, visit):
    page, rival = await racing_a_rival(server, visit, "phone")
    lane = page.locator(".progress-bar", has_text="South")
    await rival.play(LINE[:60])
    home = sum(len(rival.board[pile]) for pile in ("fc", "fd", "fh", "fs"))
    await expect(lane.locator(".progress-bar-score")).to_have_text(str(home))
    await rival.play(LINE[60:])
    await expect(lane).to_contain_text("✓")
    await expect(lane).to_be_in_viewport(ratio=1)


async def test_a_reload_or_a_walk_home_keeps_the_seat_the_board_and_the_clock(server, visit):
    page, rival = await racing_a_rival(server, visit)
    table = Table(page, server.url, rival.code)
    await table.keys("1", "c")
    await table.stored("moves", 1)
    board = await table.board()
    server.clock.advance(600)
    await page.reload()
    await sees_cards(page)
    await table.shows(board)
    await expect(page.get_by_role("timer")).to_have_text(re.compile(r"1[01]:\d\d"))

    await link(page, "Home").click()
    await link(page, "Resume").click()
    await sees_cards(page)
    await table.shows(board)


async def test_a_sign_shows_while_the_server_is_away(server, visit, problems):
    problems.allow("WebSocket connection|ERR_CONNECTION")
    page, _ = await racing_a_rival(server, visit)
    await server.stop()
    await sees(page, "Disconnected")
    await server.open()
    await expect(page.get_by_text("Disconnected")).to_be_hidden()
    await sees_cards(page)


async def test_a_game_opened_elsewhere_can_be_taken_back(server, visit):
    page, rival = await racing_a_rival(server, visit)
    elsewhere = await server.connect(rival.code, await guest_of(page, server))
    await button(page, "Play here").click()
    assert await elsewhere.close_code() == 4001


async def test_a_win_offers_the_rematch_at_once_and_then_the_results(server, visit):
    page, rival = await racing_a_rival(server, visit, "phone", reduced_motion="no-preference")
    elsewhere = await server.connect(rival.code, await guest_of(page, server))
    await elsewhere.play(LINE[:-1])
    await button(page, "Play here").click()
    await page.clock.install()
    await page.locator(".table-finish").click()
    await expect(button(page, "Rematch")).to_be_visible()
    await page.clock.fast_forward(6000)
    await expect(heading(page)).to_have_text("You win!")
    await expect(panel(page, "Still racing")).to_contain_text("South")

    await rival.tell("resign")
    await expect(page.locator(".chart-line")).to_have_count(2)
    await sees_rows(panel(page, "Series"), [(1, "Northyou", 1, 1), (2, "South", 0, 0)])


async def test_a_panel_refused_in_a_hand_over_comes_with_the_reconnection(server, visit, problems):
    problems.allow("status of 503|WebSocket connection|net::ERR_CONNECTION")
    page, rival = await racing_a_rival(server, visit)
    paused = {"code": "unavailable", "message": "play is paused"}
    await page.route("**/series", lambda route: route.fulfill(status=503, json=paused))
    await rival.tell("resign")
    await resign(page)
    await sees(page, paused["message"])
    await page.unroute("**/series")
    await server.restart()
    await expect(panel(page, "Series")).to_be_visible()


async def test_a_teacher_runs_rounds_and_a_latecomer_on_the_old_link_joins_the_next(server, visit):
    teacher = await visit(server.url)
    await button(teacher, "Group or class…").click()
    await teacher.get_by_label("I only watch").check()
    await button(teacher, "Create the race").click()
    old_link = await teacher.get_by_label("Link to this race").input_value()
    pupils = [await server.connect(code_of(teacher), await server.guest(n)) for n in "ABC"]
    for pupil in pupils[:2]:
        await pupil.tell("ready")
    await sees(teacher, "2 of 3 ready")
    await button(teacher, "Start the race").click()
    await button(teacher, "Start anyway").click()
    await expect(teacher.locator(".spectator-view .progress-bar .name")).to_have_text(["A", "B"])

    late = await visit(old_link, "phone")
    await sees(late, "you can join the next")
    await pupils[1].next("snapshot")
    await pupils[1].play(await server.winning_line(pupils[1].code))
    await expect(teacher.locator(".spectator-view .progress-bar .name")).to_have_text(["B", "A"])
    await pupils[0].tell("resign")
    await sees(teacher, "Standings")
    await button(teacher, "Open the next round").click()
    await sees_rows(panel(teacher, "Series"), [(1, "B", 1, 1), (2, "A", 0, 0)])

    await button(late, "Join the next round").click()
    await join(late, "Late")
    later = await visit(old_link, "phone")
    await join(later)
    await sees(teacher, "2 of 2 ready, 2 missing")
    assert code_of(teacher) == code_of(late) == code_of(later) != pupils[0].code


async def test_a_game_with_no_proven_deal_to_hand_says_so_and_starts_by_itself(serve, visit):
    class Stalled(KnownDeals):
        working = False

        async def prove(self, game):
            await eventually(lambda: self.working)
            return await super().prove(game)

    server = await serve(prover=Stalled())
    page = await visit(server.url)
    await button(page, "Practise").click()
    await sees(page, "Waiting for a deal")
    server.prover.working = True
    await sees_cards(page)


@pytest.mark.parametrize("size", ["phone", "landscape"])
async def test_the_table_has_nearly_the_whole_of_a_small_screen(server, visit, size):
    page, _ = await racing_a_rival(server, visit, size)
    table = await page.locator(".play-area").bounding_box()
    assert table["width"] == page.viewport_size["width"]
    assert table["height"] >= 0.9 * page.viewport_size["height"]
    assert await page.evaluate("document.documentElement.scrollHeight <= innerHeight")


async def test_a_replay_shows_both_players_at_the_scrubbers_time(server, visit):
    code = await finished_race(server, await server.guest("North"), await server.guest("South"))
    page = await visit(f"{server.url}/r/{code}")
    await link(page, "Watch the replay").click()
    captions, whole, half = page.locator(".replay-screen"), len(LINE), len(LINE) // 2
    await expect(captions).to_contain_text([f"Move 0 of {whole}", f"Move 0 of {half}"])
    await button(page, "Next move").click()
    await expect(captions).to_contain_text([f"Move 0 of {whole}", f"Move 1 of {half}"])
    await page.get_by_role("slider").fill("55000")
    await expect(captions).to_contain_text([f"Move 0 of {whole}", f"Move {half} of {half}"])
    await page.get_by_label("Speed").select_option("32")
    await button(page, "Play").click()
    await expect(captions.first).to_contain_text(f"Move {whole} of {whole} · 52/52")
    await expect(captions.first.locator('.playing-card[data-in^="f"]')).to_have_count(52)


async def test_the_replay_s_keys_work_without_a_click_first(server, visit):
    code = await finished_race(server, await server.guest("North"), await server.guest("South"))
    page = await visit(f"{server.url}/r/{code}/replay")
    await sees_cards(page)
    for key in "ArrowRight", "ArrowRight", "ArrowLeft":
        await page.keyboard.press(key)
    await expect(page.locator(".replay-screen").last).to_contain_text("Move 1 of")
    await page.keyboard.press("Space")
    await expect(page.get_by_role("button", name="Pause")).to_be_visible()
