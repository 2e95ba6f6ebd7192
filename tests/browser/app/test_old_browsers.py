"""A browser that cannot run the client is told so, and the oldest that can loses no style."""

import re

import pytest
from playwright.async_api import expect

from tests.browser.support.client import WEB
from tests.browser.support.pages import button, heading


@pytest.mark.parametrize("unknown", ["&", ":has"])
async def test_an_old_browser_is_told_which_ones_work(server, visit, unknown):
    """Chromium drops a misspelt rule just as an old browser drops one that is too new for it."""
    styles = (WEB / "base.css").read_text("utf-8").replace(unknown, ":too-new")
    page = await visit(None, "phone")
    await page.route(
        "**/base.css", lambda route: route.fulfill(content_type="text/css", body=styles)
    )
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    await page.goto(f"{server.url}/r/ABCDEF", wait_until="networkidle")
    await expect(heading(page)).to_have_text("This browser is too old for Samedeal")
    await expect(page.get_by_text("Safari or iOS 16.5")).to_be_visible()
    assert [url for url in requests if "/api/" in url] == []


async def test_a_browser_without_javascript_is_told_only_that(server, visit):
    page = await visit(server.url, "phone", java_script_enabled=False)
    await expect(heading(page)).to_have_text("Samedeal needs JavaScript")


async def test_a_style_sheet_that_did_not_load_is_not_taken_for_an_old_browser(
    server, visit, problems
):
    problems.allow("base.css")
    page = await visit(None)
    await page.route("**/base.css", lambda route: route.abort())
    await page.goto(server.url)
    await expect(button(page, "Practise")).to_be_visible()


async def test_no_nested_rule_starts_with_an_elements_name():
    """Safari 16.5 to 17.1 drops such a rule, unless `&` stands before the name."""
    found = []
    for path in WEB.rglob("*.css"):
        styles = re.sub(r"/\*.*?\*/", "", path.read_text("utf-8"), flags=re.DOTALL)
        around = []
        for selector, brace in re.findall(r"\s*([^{};]*)([{}])", styles):
            if brace == "}":
                around.pop()
                continue
            is_nested = any(not outer.startswith("@") for outer in around)
            if is_nested and selector[0].isalpha():
                found.append(f"{path.name}: {selector}")
            around.append(selector)
    assert found == []
