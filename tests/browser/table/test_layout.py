"""Where the piles lie, and what the table says about its game."""

import re

import pytest
from playwright.async_api import expect

from samedeal_engine.rules import FOUNDATIONS, GAMES
from tests.browser.support.bad_line import bad_line_to
from tests.browser.support.boards import empty_board, measure_others, measure_own
from tests.browser.support.pages import SIZES, button, heading, sees_cards, visit_as
from tests.browser.support.table import eventually, open_race, practise

SCREENS = [(320, 568), (360, 640), (640, 360), (844, 340), (768, 1024), (1024, 768), (1920, 1080)]

SLOTS = """(felt) => [...felt.querySelectorAll(".slot")].map((slot) =>
    [slot.dataset.pile, slot.querySelector(".slot-mark").getBoundingClientRect().toJSON()])"""


async def slots_of(page):
    """Each pile's place, in the order in which a screen reader meets them."""
    return dict(await measure_own(page, SLOTS))


def assert_published(game, slots):
    rules = GAMES[game]
    top_left = ["stock", "waste"] if rules.draw else list(rules.cell_piles)
    reserve = ["reserve"] if rules.reserve else []
    assert list(slots) == [*top_left, *FOUNDATIONS, *reserve, *rules.tableau_piles]
    assert list(slots) == sorted(slots, key=lambda pile: (slots[pile]["y"], slots[pile]["x"]))
    first, second, last = slots[top_left[0]], slots[top_left[1]], slots["fs"]
    assert first["y"] == last["y"]
    assert first["left"] == min(slot["left"] for slot in slots.values())
    assert last["right"] == pytest.approx(max(slot["right"] for slot in slots.values()), abs=1)
    assert second["left"] - first["right"] < first["width"] / 2
    assert all(slots[pile]["top"] > last["bottom"] for pile in rules.tableau_piles)
    if game == "candike":
        assert slots["reserve"]["x"] == first["x"]
        assert 0 < slots["reserve"]["top"] - first["bottom"] < first["height"]
    if game == "munger":
        assert slots["reserve"]["y"] == slots["t1"]["y"]


async def assert_published_on_every_screen(page, own_game):
    boards = [(rules, empty_board(rules)) for rules in GAMES.values()]
    for width, height in SCREENS:
        await page.set_viewport_size({"width": width, "height": height})
        assert_published(own_game, await slots_of(page))
        for game, slots in zip(GAMES, await measure_others(page, SLOTS, boards), strict=True):
            assert_published(game, dict(slots))


async def test_every_game_s_table_follows_the_published_layout(server, visit):
    page = await visit()
    await practise(page, server.url, "candike")
    await assert_published_on_every_screen(page, "candike")


async def test_every_game_s_replay_follows_the_published_layout(server, visit):
    [socket] = await server.running_race(1, "munger")
    await socket.tell("resign")
    page = await visit_as(visit, server, socket.guest, f"r/{socket.code}/replay")
    await sees_cards(page)
    await assert_published_on_every_screen(page, "munger")


async def test_a_setting_mirrors_the_piles_but_not_their_numbers(server, visit):
    page = await visit(size="phone")
    await practise(page, server.url, "munger")
    await button(page, "Settings").click()
    await page.get_by_role("radio", name="Mirrored").check()
    await page.reload()
    await sees_cards(page)
    mirrored = [*FOUNDATIONS, "waste", "stock", *GAMES["munger"].tableau_piles, "reserve"]
    slots = await slots_of(page)
    assert sorted(slots, key=lambda pile: (slots[pile]["y"], slots[pile]["x"])) == mirrored
    assert list(slots) == mirrored


async def test_a_stored_left_hand_keeps_the_stock_and_the_buttons_on_the_left(server, visit):
    page = await visit(size="landscape")
    await page.add_init_script("localStorage.setItem('samedeal.hand', 'left')")
    table = await practise(page, server.url, "athena")
    slots = await slots_of(page)
    assert_published("athena", slots)
    assert (await table.button("Undo").bounding_box())["x"] < slots["stock"]["x"]


async def test_the_table_names_its_game_deal_and_piles_at_every_size(server, visit):
    page = await visit()
    await practise(page, server.url, "bakers-game", {"number": 617})
    names = "Baker's Game (Kings only)", "Deal 617", "0 moves", "Foundations", "Cell 4", "Pile 8"
    for width, height in SIZES.values():
        await page.set_viewport_size({"width": width, "height": height})
        for text in names:
            await expect(page.get_by_text(text)).to_be_in_viewport(ratio=1)


async def test_the_count_of_moves_includes_undos_and_outlasts_a_reload(server, visit):
    page = await visit(size="phone")
    table = await practise(page, server.url, "bakers-game", {"number": 617})
    await table.keys("1", "c", "u")
    await expect(page.locator(".move-count")).to_have_text("2 moves")
    await table.stored("moves", 2)
    await page.reload()
    await expect(page.locator(".move-count")).to_have_text("2 moves")


async def test_the_game_s_name_leaves_room_for_a_rival_s_progress(server, visit):
    north, south = await server.guest("North"), await server.guest("South")
    code = await server.new_race(north, "bakers-game", deal={"number": 2**33 - 1}, seats=2)
    await server.start(code, north, south)
    page = await visit_as(visit, server, north, f"r/{code}")
    await sees_cards(page)
    for width, height in SCREENS[1:]:
        await page.set_viewport_size({"width": width, "height": height})
        await expect(page.locator(".race-bar").get_by_text("South")).to_be_in_viewport(ratio=0.9)


async def test_bakers_game_says_kings_only_before_the_clock_starts(server, visit):
    title = "Baker's Game (Kings only)"
    page = await visit(server.url, "phone")
    await page.get_by_role("link", name=title).click()
    await expect(heading(page)).to_have_text(f"Daily {title}")
    await page.goto(f"{server.url}/quick/bakers-game")
    await expect(heading(page)).to_have_text(title)
    await open_race(page, server.url, "bakers-game", {"number": 617}, seats=2)
    await expect(heading(page)).to_have_text(title)


async def test_a_sealed_deal_is_named_by_its_day(server, visit):
    page = await visit(f"{server.url}/daily/freecell", "phone")
    await button(page, "Start today’s deal").click()
    await sees_cards(page)
    await expect(page.locator(".race-title")).to_contain_text("Daily of")
    await expect(page.locator(".race-title")).not_to_contain_text(re.compile("Deal|[0-9a-f]{8}"))


async def test_offline_moves_are_counted_and_the_sign_covers_no_clock_button_or_card(
    server, visit, problems
):
    problems.allow("WebSocket|net::ERR_")
    covered = """() => {
        const sign = document.querySelector(".connection-status").getBoundingClientRect();
        const hit = ({ left, top, right, bottom }) =>
            left < sign.right && sign.left < right && top < sign.bottom && sign.top < bottom;
        const parts = ".clock, .move-count, .icon-button, .playing-card, .slot-label";
        return [...document.querySelectorAll(parts)]
            .filter((each) => hit(each.getBoundingClientRect())).map((each) => each.className);
    }"""
    async with bad_line_to(server.url) as line:
        page = await visit()
        table = await practise(page, line.url, "freecell", {"number": 1})
        await page.context.set_offline(True)
        line.cut()
        await expect(page.locator(".connection-status")).to_contain_text("Disconnected")
        await table.keys("1", "c")
        await expect(page.locator(".move-count")).to_have_text("1 move")
        for width, height in SCREENS:
            await page.set_viewport_size({"width": width, "height": height})
            await eventually(lambda: page.evaluate(covered), [])


async def test_the_sign_leaves_a_spectator_s_clock_clear(server, visit, problems):
    problems.allow("WebSocket|net::ERR_")
    north, _south = await server.running_race()
    async with bad_line_to(server.url) as line:
        page = await visit(f"{line.url}/r/{north.code}/watch", "phone")
        clock = await page.get_by_role("timer").bounding_box()
        await page.context.set_offline(True)
        line.cut()
        sign = page.locator(".connection-status")
        await expect(sign).to_contain_text("Disconnected")
        assert (await sign.bounding_box())["y"] > clock["y"] + clock["height"]
