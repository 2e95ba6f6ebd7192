"""Play goes on, and comes out right, whatever happens to the line."""

import re

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.browser.support.bad_line import bad_line_to
from tests.browser.support.pages import button, join, sees, sees_ghost_offer
from tests.browser.support.table import Table, eventually, open_race, practise
from tests.browser.support.wins import win_of
from tests.support.features.matches import queue

SET_HIDDEN = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest_asyncio.fixture(loop_scope="session")
async def line(server, visit, problems):
    problems.allow("WebSocket|net::ERR_")
    async with bad_line_to(server.url) as line:
        yield line


@pytest_asyncio.fixture(loop_scope="session")
async def table(line, visit):
    return await practise(await visit(), line.url, "freecell")


async def play(table, start, stop):
    """Part of FreeCell's winning line. Returns the board after it."""
    win = win_of("freecell")
    for action in win.actions[start:stop]:
        await table.by_keys(action)
    return win.views[stop]


async def clock_seconds(page):
    minutes, seconds = re.search(
        r"(\d+):(\d\d)", await page.get_by_role("timer").inner_text()
    ).groups()
    return int(minutes) * 60 + int(seconds)


@pytest.mark.parametrize("direction", ["up", "down"])
async def test_actions_count_once_when_they_or_their_answers_are_lost(table, line, direction):
    getattr(line, direction).clear()
    await play(table, 0, 3)
    await table.stored("moves", 3 if direction == "down" else 0)
    line.cut()
    board = await play(table, 3, 6)
    await table.stored("moves", 6)
    await table.page.reload()
    await table.dealt()
    await table.shows(board)


async def test_a_reload_keeps_the_seat_the_board_the_clock_and_undo(table):
    earlier = await play(table, 0, 2)
    board = await play(table, 2, 4)
    await table.stored("moves", 4)
    await expect(table.page.get_by_role("timer")).not_to_contain_text(re.compile("0:0[01]"))
    before = await clock_seconds(table.page)
    await table.page.reload()
    await table.dealt()
    assert await table.board() == board
    assert await clock_seconds(table.page) >= before
    await table.keys("u", "u")
    await table.shows(earlier)


async def test_moves_made_while_the_server_restarts_are_kept(server, visit, problems):
    problems.allow("WebSocket|net::ERR_")
    table = await practise(await visit(), server.url, "freecell")
    await play(table, 0, 2)
    await table.stored("moves", 2)
    await server.stop()
    await expect(table.page.locator(".connection-status")).to_contain_text("Reconnecting")
    board = await play(table, 2, 5)
    await server.open()
    await table.stored("moves", 5)
    assert await table.board() == board


async def test_a_second_tab_takes_the_seat_until_the_first_asks_for_it(table):
    other = Table(await table.page.context.new_page(), table.url, table.code)
    await other.page.goto(table.page.url)
    await other.dealt()
    board = await play(other, 0, 2)
    await table.stored("moves", 2)
    await table.page.get_by_role("button", name="Play here").click()
    await table.shows(board)
    await expect(other.page.get_by_role("button", name="Play here")).to_be_visible()


async def test_the_race_waits_for_a_ready_host_who_is_in_another_app(server, visit):
    host, friend = await visit(), await visit()
    code = await open_race(host, server.url, "freecell", {"number": 1}, seats=2)
    table = Table(host, server.url, code)
    await join(host)
    await table.stored("state", "ready")
    await host.evaluate(SET_HIDDEN, True)
    await table.stored("state", "waiting")

    await friend.goto(host.url)
    await join(friend, "South")

    async def states():
        return [(await table.standing(name))["state"] for name in ("North", "South")]

    await eventually(states, ["waiting", "ready"])
    await host.evaluate(SET_HIDDEN, False)
    await eventually(states, ["playing", "playing"])


async def test_a_ready_player_is_ready_again_after_a_lost_connection(line, visit):
    page = await visit()
    table = Table(
        page, line.url, await open_race(page, line.url, "freecell", {"number": 1}, seats=2)
    )
    await join(page)
    await table.stored("state", "ready")
    line.cut()
    line.up.clear()
    await table.stored("state", "waiting")
    line.up.set()
    await table.stored("state", "ready")


async def test_a_phone_that_wakes_with_a_dead_place_in_the_queue_is_still_matched(
    server, line, visit
):
    page = await visit(f"{line.url}/quick/freecell")
    await button(page, "Find an opponent").click()
    await sees_ghost_offer(page, server)
    line.go_dead()
    await page.evaluate(SET_HIDDEN, False)
    await queue(server, await server.guest("South"))
    await sees(page, "Opponent found")
