"""These tests need a real pointer, real keys or the accessibility tree. The rest are in tests/web.

They mostly play FreeCell #1, whose piles end in 6S 9C 2H 6H 6C 3D 8C TC.
"""

import asyncio

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.browser.support.table import practise


@pytest_asyncio.fixture(loop_scope="session")
async def table(server, visit):
    page = await visit(has_touch=True)
    return await practise(page, server.url, "freecell", {"number": 1})


async def top(table, pile):
    return (await table.board())[pile][-1:]


async def test_two_taps_on_the_stock_80_ms_apart_draw_twice_and_do_not_zoom(server, visit):
    page = await visit(size="phone", has_touch=True, is_mobile=True, reduced_motion="no-preference")
    table = await practise(page, server.url, "candike")
    stock = await table.spot("stock")
    await page.touchscreen.tap(*stock)
    await asyncio.sleep(0.08)
    await page.touchscreen.tap(*stock)
    await table.stored("moves", 2)
    assert len((await table.board())["waste"]) == 2
    assert await page.evaluate("visualViewport.scale") == 1


async def test_a_card_grabbed_by_its_corner_does_not_jump(table):
    card = (await table.cards())["t1"][-1]
    x, y = card["x"] + card["width"] - 3, card["y"] + card["height"] - 3
    await table.page.mouse.move(x, y)
    await table.page.mouse.down()
    await table.page.mouse.move(x + 40, y + 25)
    box = await table.page.locator('[data-card="6S"]').bounding_box()
    assert (box["x"], box["y"]) == pytest.approx((card["x"] + 40, card["y"] + 25), abs=1)


async def test_a_double_click_moves_one_card(table):
    await table.page.mouse.dblclick(*await table.spot("t1"))
    assert [await top(table, cell) for cell in ("c1", "c2")] == [["6S"], []]


async def test_a_double_tap_plays_one_card(server, visit):
    page = await visit(size="phone", has_touch=True, is_mobile=True, reduced_motion="no-preference")
    table = await practise(page, server.url, "freecell", {"number": 1})
    await table.double_tap("t1")
    assert [await top(table, cell) for cell in ("c1", "c2")] == [["6S"], []]


async def test_arrows_enter_and_space_play_too(table):
    await table.keys("ArrowRight", "Enter")
    assert await top(table, "c1") == ["9C"]
    await table.keys("ArrowRight", "Space", "ArrowUp", "ArrowRight", "Space")
    assert await top(table, "c4") == ["2H"]
    await expect(table.page.locator('[data-pile="c4"]')).to_be_focused()


async def test_a_double_click_on_restart_only_warns(table):
    await table.keys("1", "c")
    await table.button("Restart").dblclick()
    await expect(table.message).to_contain_text("Press Restart again")
    assert await top(table, "c1") == ["6S"]


async def test_auto_play_takes_safe_cards_home_and_its_switch_is_remembered(table):
    await table.button("Auto-play").click()
    await table.keys("6", "c", "6", "c")
    assert await top(table, "fc") == ["2C"]
    await table.button("Auto-play").click()
    await table.page.reload()
    await expect(table.button("Auto-play")).to_have_attribute("aria-pressed", "false")


async def test_moves_are_announced_and_piles_name_their_cards(table):
    await table.keys("6", "c")
    await expect(table.announcements).to_contain_text("3 of diamonds to cell 1.")
    await expect(table.announcements).to_contain_text("Pile 6 shows the 2 of clubs.")
    await expect(table.announcements).to_have_attribute("aria-live", "polite")
    await expect(table.button("cell 1: 3 of diamonds")).to_be_visible()


async def test_a_screen_reader_moves_a_card_by_pressing_two_piles(table):
    for pile in ("t1", "c2"):
        await table.page.locator(f'[data-pile="{pile}"]').evaluate("slot => slot.click()")
    assert await top(table, "c2") == ["6S"]


async def test_the_rules_are_one_tap_away_and_keys_rest_meanwhile(table):
    await table.button("Rules").tap()
    await expect(table.page.get_by_role("dialog")).to_contain_text("An empty pile takes any card.")
    await table.keys("1", "c", "Escape")
    assert await top(table, "c1") == []


async def test_a_hint_marks_a_card_and_its_place(table):
    await table.button("Hint").click()
    await expect(table.message).to_contain_text("Hint:")
    await expect(table.page.locator(".hinted")).to_have_count(2)


async def test_the_piles_that_a_hint_names_have_labels(table):
    action = {"type": "move", "from": "t1", "to": "c3"}
    answer = {"verdict": "winnable", "action": action, "seq": 0}
    await table.page.route("**/hint", lambda route: route.fulfill(json=answer))
    await table.button("Hint").click()
    await expect(table.message).to_have_text("Hint: 6 of spades from pile 1 to cell 3.")
    for pile, label in {"t1": "Pile 1", "c3": "Cell 3"}.items():
        await expect(table.page.locator(f'[data-pile="{pile}"]').get_by_text(label)).to_be_visible()
