"""Shortcuts on keyboards other than the US one."""

import pytest
from playwright.async_api import expect

from tests.browser.support.pages import finished_race, sees_cards
from tests.browser.support.table import practise

# What each layout reports for the keys that mean 1, Q, W, D and Z, and where those keys are.
US_PLACES = ["Digit1", "KeyQ", "KeyW", "KeyD", "KeyZ"]
LAYOUTS = {
    "Russian": ("1йцвя", US_PLACES),
    "Russian with Caps Lock": ("1ЙЦВЯ", US_PLACES),
    "Greek": ("1;ςδζ", US_PLACES),
    "Hebrew": ("1/'גז", US_PLACES),
    "Persian": ("۱ضصیظ", US_PLACES),
    "AZERTY": ("&qwdz", ["Digit1", "KeyA", "KeyZ", "KeyD", "KeyW"]),
    "Dvorak": ("1qwdz", ["Digit1", "KeyX", "Comma", "KeyH", "Slash"]),
}


async def press(page, key, code, **modifiers):
    await page.dispatch_event("body", "keydown", {"key": key, "code": code, **modifiers})


async def test_letters_digits_and_ctrl_z_work_on_any_layout(server, visit):
    cells = await practise(await visit(), server.url, "freecell", {"number": 1})
    stock = await practise(await visit(), server.url, "candike")
    for layout, (keys, codes) in LAYOUTS.items():
        one, q, w, d, z = zip(keys, codes, strict=True)
        for key in one, q, one, w:
            await press(cells.page, *key)
        board = await cells.board()
        assert (board["c1"], board["c2"]) == (["6S"], ["6D"]), layout
        await press(cells.page, *z)
        await press(cells.page, *z, ctrlKey=True)
        assert (await cells.board())["c1"] == [], layout

        await press(stock.page, *d)
        assert len((await stock.board())["waste"]) == 1, layout
        await press(stock.page, *z, metaKey=True)
        assert (await stock.board())["waste"] == [], layout


async def test_a_latin_layout_s_other_keys_do_not_stand_for_their_us_places(server, visit):
    table = await practise(await visit(), server.url, "candike")
    await table.keys("d")
    for key, code in ("e", "KeyD"), (";", "KeyZ"), ("à", "KeyZ"), ("y", "KeyZ"):
        await press(table.page, key, code)
    assert len((await table.board())["waste"]) == 1


@pytest.mark.parametrize(("key", "code"), [("?", "Digit7"), ("?", "KeyM"), ("؟", "Slash")])
async def test_the_question_mark_opens_the_rules_wherever_it_is(server, visit, key, code):
    table = await practise(await visit(), server.url, "freecell")
    await press(table.page, key, code, shiftKey=True)
    await expect(table.page.get_by_role("dialog")).to_be_visible()


async def test_the_replay_s_keys_work_without_a_click_first(server, visit):
    code = await finished_race(server, await server.guest("North"), await server.guest("South"))
    page = await visit(f"{server.url}/r/{code}/replay")
    await sees_cards(page)
    for key in "ArrowRight", "ArrowRight", "ArrowLeft":
        await page.keyboard.press(key)
    await expect(page.locator(".replay-screen").last).to_contain_text("Move 1 of")
    await page.keyboard.press("Space")
    await expect(page.get_by_role("button", name="Pause")).to_be_visible()
