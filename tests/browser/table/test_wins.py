"""A whole game is played by each kind of real input. tests/web plays every game."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.browser.support.bad_line import bad_line_to
from tests.browser.support.pages import join
from tests.browser.support.table import Table, open_race, practise
from tests.browser.support.wins import win_of

# Hundreds of real input events each, which take long on a busy machine.
pytestmark = pytest.mark.timeout(600)

COUNT_ANIMATIONS = "document.querySelector('.felt').getAnimations({ subtree: true }).length"


async def test_two_browsers_race_to_a_win_by_mouse(server, visit):
    win = win_of("freecell")
    north, south = await visit(), await visit()
    code = await open_race(north, server.url, "freecell", win.deal, seats=2)
    await south.goto(north.url)
    await join(north)
    await join(south, "South")
    tables = [await Table(page, server.url, code).dealt() for page in (north, south)]
    for table in tables:
        await table.switch_auto_play()

    await asyncio.gather(*(table.play_until_forced(win, table.by_mouse) for table in tables))
    for table in tables:
        await table.button("Finish").click()
        await expect(table.page.get_by_role("button", name="Results")).to_be_visible()

    results = [await tables[0].standing(name) for name in ("North", "South")]
    assert [(each["state"], each["place"]) for each in results] == [("won", 1), ("won", 2)]


async def test_a_game_is_won_by_taps_alone_on_a_phone(server, visit):
    page = await visit(size="phone", has_touch=True, is_mobile=True)
    table = await practise(page, server.url, "candike")
    await table.button("One tap").tap()
    await table.play_until_forced(win_of("candike"), table.by_taps)
    await table.button("Finish").tap()
    await table.stored("state", "won")


async def test_a_game_with_hidden_cards_is_won_by_keys_across_200_ms_of_round_trip(server, visit):
    async with bad_line_to(server.url) as line:
        line.round_trip = 0.2
        table = await practise(await visit(size="phone"), line.url, "munger")
        await table.play_until_forced(win_of("munger"), table.by_keys)
        await table.keys("a")
        await table.stored("state", "won")
        await expect(table.announcements).to_contain_text("Solved")
        assert await table.page.evaluate(COUNT_ANIMATIONS) == 0  # as motion is reduced
        await table.page.close()
