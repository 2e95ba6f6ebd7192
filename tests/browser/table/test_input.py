"""Pointer and keys, mostly on FreeCell #1, whose piles end in 6S 9C 2H 6H 6C 3D 8C TC."""

import asyncio

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.browser.support.table import eventually, practise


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


async def test_a_drop_slightly_off_the_pile_lands(table):
    x, y = await table.spot("c1")
    width = (await table.cards())["t1"][-1]["width"]
    await table.drag(await table.spot("t1"), (x - width * 0.65, y + width * 0.4))
    assert await top(table, "c1") == ["6S"]


async def test_a_refused_drop_says_why_and_the_card_goes_back(table):
    before = await table.cards()
    await table.drag(await table.spot("t1"), await table.spot("t2"))
    await expect(table.message).to_have_text(
        "The 6 of spades cannot go on the 9 of clubs: piles build down in alternate colours."
    )
    assert await table.cards() == before


async def test_a_tap_sends_a_card_to_its_best_place_and_another_to_the_next_best(table):
    await table.touch("t6")
    assert await top(table, "c1") == ["3D"]
    await table.touch("t6")
    await table.touch("t6")
    assert await top(table, "fc") == ["AC"]
    await table.touch("t5")
    await table.touch("t5")
    assert await top(table, "t2") == ["8H"]
    await table.touch("t2")
    assert await top(table, "c4") == ["8H"]


async def test_a_card_with_nowhere_to_go_says_so(table):
    for pile in ("t1", "t2", "t4", "t5", "t8"):
        await table.touch(pile)
    await expect(table.message).to_have_text("The 10 of clubs has nowhere to go.")


async def test_a_double_click_moves_one_card(table):
    await table.page.mouse.dblclick(*await table.spot("t1"))
    assert [await top(table, cell) for cell in ("c1", "c2")] == [["6S"], []]


async def test_a_double_click_leaves_a_card_that_could_go_home(table):
    await table.keys("6", "c")
    await table.page.mouse.dblclick(*await table.spot("t6"))
    assert await top(table, "t6") == ["AC"]


@pytest.mark.parametrize(
    ("pause", "slip", "played"),
    [(0.1, 0, ["6S"]), (0.25, 12, ["6S"]), (0.4, 0, ["6S", "6D"]), (0.1, -30, ["6S", "6D"])],
    ids=["double tap", "sloppy double tap", "two taps", "a quick tap on the next card"],
)
async def test_a_double_tap_plays_one_card_and_two_taps_play_two(
    server, visit, pause, slip, played
):
    page = await visit(size="phone", has_touch=True, is_mobile=True)
    table = await practise(page, server.url, "freecell", {"number": 1})
    x, y = await table.spot("t1")
    await table.touch_twice((x, y), (x, y + slip), pause)
    board = await table.board()
    assert board["c1"] + board["c2"] == played


async def test_quick_taps_on_neighbouring_piles_both_play(server, visit):
    page = await visit(size="phone", has_touch=True, is_mobile=True)
    table = await practise(page, server.url, "freecell", {"number": 1})
    await table.touch_twice(await table.spot("t1"), await table.spot("t2"), 0.05)
    assert [await top(table, cell) for cell in ("c1", "c2")] == [["6S"], ["9C"]]


async def test_a_covered_card_of_the_waste_does_not_stand_for_the_top_one(server, visit):
    page = await visit(size="phone", has_touch=True)
    table = await practise(page, server.url, "athena", {"number": 617})
    await table.touch("stock")
    await eventually(lambda: top(table, "waste"), ["4D"])
    before = await table.board()
    for card in (await table.cards())["waste"][:2]:
        covered = card["x"] + 10, card["y"] + 30
        await page.touchscreen.tap(*covered)
        await expect(table.message).to_have_text("Only the top card of the waste can be played.")
        await table.drag(covered, await table.spot("t5"))
        await expect(page.locator(".selected")).to_have_count(0)
    assert await table.board() == before
    await table.touch("waste")
    await expect(table.message).to_have_text("The 4 of diamonds has nowhere to go.")


async def test_a_held_card_goes_where_the_next_tap_says(table):
    await table.page.mouse.move(*await table.spot("t1"))
    await table.page.mouse.down()
    await expect(table.page.locator(".selected")).to_have_count(1)
    await table.page.mouse.up()
    await table.click("c3")
    assert await top(table, "c3") == ["6S"]


async def test_arrows_enter_and_space_play_too(table):
    await table.keys("ArrowRight", "Enter")
    assert await top(table, "c1") == ["9C"]
    await table.keys("ArrowRight", "Space", "ArrowUp", "ArrowRight", "Space")
    assert await top(table, "c4") == ["2H"]


async def test_restart_takes_two_presses_and_undo_one(table):
    dealt = await table.board()
    await table.keys("1", "c", "2", "c")
    await table.button("Undo").click()
    await table.button("Restart").click()
    assert [await top(table, cell) for cell in ("c1", "c2")] == [["6S"], []]
    await table.button("Restart").click()
    assert await table.board() == dealt
    await table.stored("moves", 4)


async def test_restart_asks_again_once_its_warning_has_gone(server, visit):
    page = await visit()
    await page.clock.install()
    table = await practise(page, server.url, "freecell", {"number": 1})
    await table.keys("1", "c")
    warning = "Press Restart again to go back to the deal."
    for take_away in (lambda: page.clock.fast_forward(4500), table.button("One tap").click):
        await table.button("Restart").click()
        await expect(table.message).to_have_text(warning)
        await take_away()
        await expect(table.message).not_to_have_text(warning)
    await table.button("Restart").click()
    assert await top(table, "c1") == ["6S"]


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


async def hint(table, source, target):
    """Has the server hint at this move, which no plain tap would choose."""
    action = {"type": "move", "from": source, "to": target}
    answer = {"verdict": "winnable", "action": action, "seq": (await table.standing())["moves"]}
    await table.page.route("**/hint", lambda route: route.fulfill(json=answer))
    await table.button("Hint").click()
    await expect(table.message).to_contain_text("Hint:")


@pytest.mark.parametrize(
    "follow",
    [
        lambda table: table.touch("t1"),
        lambda table: table.touch("c3"),
        lambda table: table.keys("1", "1"),
    ],
    ids=["a tap on the card", "a tap on its place", "its key twice"],
)
async def test_a_hinted_card_makes_the_hinted_move(table, follow):
    await hint(table, "t1", "c3")
    await expect(table.message).to_have_text("Hint: 6 of spades from pile 1 to cell 3.")
    for pile, label in {"t1": "Pile 1", "c3": "Cell 3"}.items():
        await expect(table.page.locator(f'[data-pile="{pile}"]').get_by_text(label)).to_be_visible()
    await follow(table)
    assert await top(table, "c3") == ["6S"]


async def test_a_hint_is_forgotten_after_another_move(table):
    await hint(table, "t1", "c3")
    await table.touch("t2")
    await table.touch("t1")
    assert [await top(table, cell) for cell in ("c1", "c2", "c3")] == [["9C"], ["6S"], []]


async def test_the_table_says_when_no_move_is_left_until_an_undo(server, visit):
    table = await practise(await visit(), server.url, "bakers-game", {"number": 1})
    await table.keys(*"1c1c1c1c")
    await expect(table.message).to_contain_text("No move is left")
    await table.keys("u")
    await eventually(table.message.text_content, "")
