"""Hints and analysis, against the real solver."""

from playwright.async_api import expect

from tests.browser.support.pages import button, code_of, panel, resign, sees, sees_cards
from tests.browser.support.table import Table


async def test_a_hint_costs_the_record_and_a_lost_game_can_be_analysed(server, visit):
    page = await visit(server.url)
    await button(page, "Practise").click()
    await sees_cards(page)
    await button(page, "Hint").click()
    await button(page, "Not now").click()
    assert (await server.race(code_of(page)))["ranked"]
    await button(page, "Hint").click()
    await button(page, "Show the hint").click()
    await sees(page, "Hint:")
    assert not (await server.race(code_of(page)))["ranked"]

    await Table(page, server.url, code_of(page)).keys("1", "c")
    await resign(page)
    async with page.expect_response("**/analysis") as answer:
        await button(page, "Analyse my game").click()
    message = (await (await answer.value).json())["message"]
    await expect(panel(page, "Could it have been won?")).to_contain_text(message, ignore_case=True)
