"""Hints and the way to the review, against the real solver."""

import re

from playwright.async_api import expect

from tests.browser.support.pages import button, code_of, link, resign, sees, sees_cards
from tests.browser.support.table import Table


async def test_a_hint_costs_the_record_and_a_lost_game_can_be_copied_and_reviewed(server, visit):
    page = await visit(server.url)
    await button(page, "Practise").click()
    await sees_cards(page)
    await button(page, "Hint").click()
    await button(page, "Not now").click()
    assert (await server.race(code_of(page)))["ranked"]
    await button(page, "Hint").click()
    await button(page, "Show the hint").click()
    await sees(page, "Hint:")
    await expect(page.locator(".table-message")).to_have_text(re.compile(r"Hint: .+\. [A-Z].+\."))
    assert not (await server.race(code_of(page)))["ranked"]

    await Table(page, server.url, code_of(page)).keys("1", "c")
    await resign(page)
    await page.get_by_text("This deal as text").click()
    player = (await server.race(code_of(page)))["standings"][0]["player"]
    notation = await server.get(f"/api/races/{code_of(page)}/notation/{player}")
    await expect(page.get_by_label("Text of the deal")).to_have_value(notation["layout"])
    await expect(page.get_by_label("your last position")).to_have_value(notation["position"])
    await link(page, "Review my game").click()
    await expect(page).to_have_url(re.compile("/review"))
