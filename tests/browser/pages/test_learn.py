from playwright.async_api import expect

from tests.browser.app.test_every_screen import AXE, SERIOUS_FINDINGS
from tests.browser.support.pages import button, sees, sees_cards


async def test_a_visitor_taps_through_a_guided_deal_and_goes_on_to_practise(server, visit):
    page = await visit(f"{server.url}/learn/candike", "phone")
    await sees_cards(page)
    await page.evaluate(AXE.read_text())
    assert await page.evaluate(SERIOUS_FINDINGS, {}) == []
    felt = await page.locator(".felt").bounding_box()
    for step in range(1, 7):
        await sees(page, f"{step} of 7")
        await expect(button(page, "Finish")).to_be_hidden()
        await page.locator(".playing-card.hinted").last.click(position={"x": 10, "y": 5})
    await button(page, "Finish").click()
    await sees(page, "In a race everyone gets the same deal")
    assert await page.locator(".felt").bounding_box() == felt
    await button(page, "Practise an easy deal").click()
    await expect(page.locator(".race-title")).to_contain_text("CandikePractice")
