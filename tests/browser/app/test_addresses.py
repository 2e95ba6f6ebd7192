"""Deep links, the back button, sub-paths and plain HTTP."""

import pytest_asyncio
from playwright.async_api import expect

from tests.browser.support.client import module
from tests.browser.support.pages import button, code_of, heading, join, link, sees, sees_cards
from tests.browser.support.proxy import proxy

PREFIX = "/games/cards"


@pytest_asyncio.fixture(loop_scope="session")
async def behind_proxy(server):
    """The app's address behind a proxy that strips `PREFIX`, and hangs up on any other path."""
    async with proxy(lambda _: server.settings.port, PREFIX) as url:
        yield f"{url}/"


async def test_links_reloads_and_the_back_button_work_under_a_sub_path(behind_proxy, visit):
    page = await visit(f"{behind_proxy}leaderboards/munger/week")
    await expect(heading(page)).to_have_text("Munger leaderboard")
    await link(page, "Play the daily").click()
    await expect(heading(page)).to_have_text("Daily Munger")
    await page.reload()
    await link(page, "Play").click()
    await expect(button(page, "Practise")).to_be_visible()
    assert page.url == behind_proxy
    await page.go_back()
    await expect(heading(page)).to_have_text("Daily Munger")
    await page.go_back()
    await expect(page).to_have_title("Munger leaderboard · Samedeal")


async def test_a_race_runs_under_a_sub_path(behind_proxy, visit):
    host = await visit(behind_proxy)
    await button(host, "Race a friend").click()
    await button(host, "I’m ready").click()
    shared = await host.get_by_label("Link to this race").input_value()
    assert shared == f"{behind_proxy}r/{code_of(host)}"
    await host.get_by_alt_text("QR code").evaluate("image => image.decode()")
    await join(await visit(shared))
    await sees_cards(host)


async def test_the_link_can_be_copied_over_plain_http(server, visit):
    lan = server.url.replace("127.0.0.1", "laptop.test")
    page = await visit(lan, "phone")
    assert (
        await page.evaluate("[navigator.clipboard, navigator.share, crypto.subtle]") == [None] * 3
    )
    await button(page, "Race a friend").click()
    await button(page, "Copy link").click()
    await sees(page, "Copied")
    shared = f"{lan}/r/{code_of(page)}"
    await link(page, "Play").click()
    await page.get_by_label("Invited to a race?").press("ControlOrMeta+v")
    await expect(page.get_by_label("Invited to a race?")).to_have_value(shared)


async def test_a_link_is_shared_with_the_address_that_others_can_reach(serve, visit):
    server = await serve(public_url="http://laptop.test:8000")
    page = await visit(server.url)
    await button(page, "Race a friend").click()
    shared = await page.get_by_label("Link to this race").input_value()
    assert shared == f"http://laptop.test:8000/r/{code_of(page)}"
    await expect(page.get_by_text("Only this computer")).to_be_hidden()


async def test_an_address_that_leads_nowhere_says_so(server, visit, problems):
    problems.allow("status of 404")
    page = await visit()
    for path in "no/such/page", "r/222222", "daily/chess", "players/nobody":
        await page.goto(f"{server.url}/{path}")
        await expect(heading(page)).to_have_text("Not found")
    await link(page, "Go to the home page").click()
    await expect(button(page, "Practise")).to_be_visible()


async def test_a_page_opened_during_an_outage_arrives_by_itself(server, visit, problems):
    problems.allow("ERR_CONNECTION")
    page = await visit()
    await page.clock.install()
    await page.goto(server.url)
    await expect(button(page, "Practise")).to_be_visible()
    await page.evaluate(f"{module('pages/daily.js')}.then(() => {{}})")
    await server.stop()
    await link(page, "Daily").click()
    await expect(heading(page)).to_have_text("Waiting for the server")
    await server.open()
    await page.clock.fast_forward(3000)
    await expect(heading(page)).to_have_text("Daily FreeCell")
