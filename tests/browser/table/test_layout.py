"""Where the piles lie, and what the table says about its game."""

import re

import pytest
from playwright.async_api import expect

from samedeal_engine.rules import FOUNDATIONS, GAMES
from tests.browser.support.bad_line import bad_line_to
from tests.browser.support.pages import button, heading, join, resign, sees_cards
from tests.browser.support.table import eventually, open_race, practise

SCREENS = [(320, 568), (360, 640), (640, 360), (844, 340), (768, 1024), (1024, 768), (1920, 1080)]

SLOTS = """async () => {
    // The table is fitted to a new size just before a frame is painted.
    for (let frame = 0; frame < 2; frame += 1) await new Promise(requestAnimationFrame);
    const slots = [...document.querySelector(".felt").querySelectorAll(".slot")];
    const place = (slot) => slot.querySelector(".slot-mark").getBoundingClientRect().toJSON();
    return slots.map((slot) => [slot.dataset.pile, place(slot)]);
}"""


async def slots_of(page):
    """Each pile's place, in the order in which a screen reader meets them."""
    return dict(await page.evaluate(SLOTS))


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


@pytest.mark.parametrize("game", GAMES)
async def test_the_table_and_the_replay_follow_the_published_layout(server, visit, game):
    page = await visit()
    table = await practise(page, server.url, game)

    async def check_every_screen():
        for width, height in SCREENS:
            await page.set_viewport_size({"width": width, "height": height})
            assert_published(game, await slots_of(page))

    await check_every_screen()
    await resign(page)
    await table.stored("state", "resigned")
    await page.goto(f"{server.url}/r/{table.code}/replay")
    await sees_cards(page)
    await check_every_screen()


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


@pytest.mark.parametrize(
    ("size", "keys", "path"),
    [
        ("desktop", "Left Up Right Right Down Up", "reserve stock waste fc t4 fc"),
        ("phone", "Up Up Right Down Left Left", "reserve stock waste t2 t1 reserve"),
    ],
)
async def test_the_cursor_moves_as_the_piles_lie(server, visit, size, keys, path):
    table = await practise(await visit(size=size), server.url, "candike", {"number": 617})
    for key, pile in zip(keys.split(), path.split(), strict=True):
        await table.keys(f"Arrow{key}")
        await expect(table.page.locator(f'[data-pile="{pile}"]')).to_be_focused()


@pytest.mark.parametrize("size", ["phone", "landscape", "desktop"])
async def test_the_table_names_its_game_deal_and_piles_and_counts_moves(server, visit, size):
    page = await visit(size=size)
    table = await practise(page, server.url, "bakers-game", {"number": 617})
    for text in (
        "Baker's Game (Kings only)",
        "Deal 617",
        "0 moves",
        "Foundations",
        "Cell 4",
        "Pile 8",
    ):
        await expect(page.get_by_text(text)).to_be_in_viewport(ratio=1)
    await table.keys("1", "c", "u")
    await expect(page.locator(".move-count")).to_have_text("2 moves")
    await table.stored("moves", 2)
    await page.reload()
    await expect(page.locator(".move-count")).to_have_text("2 moves")


async def test_the_game_s_name_leaves_room_for_a_rival_s_progress(server, visit):
    north = await visit()
    await open_race(north, server.url, "bakers-game", {"number": 2**33 - 1}, seats=2)
    south = await visit(north.url)
    await join(north)
    await join(south, "South")
    await sees_cards(north)
    for width, height in SCREENS[1:]:
        await north.set_viewport_size({"width": width, "height": height})
        await expect(north.locator(".race-bar").get_by_text("South")).to_be_in_viewport(ratio=0.9)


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
