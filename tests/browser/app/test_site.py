"""A site with its host's own name and notice, a private one, and a club's page elsewhere."""

import re
from pathlib import Path

from aiohttp import web
from aiohttp.test_utils import TestServer as Host
from msgspec.structs import replace
from playwright.async_api import expect

from tests.browser.app.test_every_screen import AXE, SERIOUS_FINDINGS, TOO_WIDE_WITH_LARGE_TEXT
from tests.browser.support.pages import (
    button,
    guest_of,
    heading,
    link,
    new_club,
    sees,
    sees_cards,
    submit,
    visit_as,
    win_daily,
)
from tests.support.features.admission import first_moderator, invitation_link
from tests.support.features.people import PASSWORD

DOCS = Path(__file__).parents[3] / "docs" / "hosting" / "site.md"
NAME = "Riverside <Patience> & Bridge Society"
NOTICE = "<b>Closed</b> on Sunday. " * 11
FIRST_FRAME = """(url) => new Promise((resolve) => {
    new WebSocket(url.replace("http", "ws")).onmessage = ({ data }) => resolve(JSON.parse(data));
})"""
TRY_TO_WRITE = """(url) => fetch(url, { method: "POST", body: "{}", credentials: "include" })
    .catch((error) => error.name)"""


async def check_screen(page):
    await page.evaluate(AXE.read_text())
    assert await page.evaluate(SERIOUS_FINDINGS, {}) == []
    assert await page.evaluate(TOO_WIDE_WITH_LARGE_TEXT) == []


async def test_the_hosts_name_notice_and_links_are_shown(serve, visit):
    server = await serve(site_name=NAME, notice=NOTICE, contact_url="host@example.org")
    page = await visit(f"{server.url}/privacy", "phone")
    await sees(page, "after 90 days away")
    await expect(page).to_have_title(f"What is stored about you · {NAME}")
    await expect(link(page, "Contact").last).to_have_attribute("href", "mailto:host@example.org")
    await expect(link(page, "Moderation")).to_be_hidden()
    notice = page.get_by_role("complementary", name="Notice", exact=True)
    await expect(notice).to_have_text(NOTICE)
    await check_screen(page)

    await page.goto(f"{server.url}/learn/freecell")
    await sees_cards(page)
    await expect(notice).to_be_hidden()
    await page.goto(f"{server.url}/privacy")
    await button(page, "Dismiss the notice").click()
    await page.reload()
    await sees(page, "Your choices")
    await expect(notice).to_be_hidden()
    server.settings = replace(server.settings, notice="Open again")
    await server.restart()
    await page.reload()
    await expect(notice).to_have_text("Open again")


async def test_a_stranger_enters_lands_on_the_race_and_is_shut_out_again(serve, visit, problems):
    problems.allow("status of 403|/ws/")
    server = await serve(private=True, site_name=NAME, heartbeat=600)
    host = await first_moderator(server)
    code, invitation = await server.new_race(host), await invitation_link(server)
    page = await visit(None, "phone")
    asked = []
    page.on("request", lambda request: asked.append(f"{request.url} {request.headers}"))
    await page.goto(f"{server.url}/r/{code}")
    await expect(heading(page)).to_have_text("By invitation only")
    await page.get_by_label("Invitation").fill("ACDFHJ")
    await button(page, "Enter").click()
    await sees(page, "not an invitation to this site")
    await check_screen(page)

    await page.goto(invitation)
    await submit(page, "Enter", nickname="South")
    await expect(button(page, "Join the race")).to_be_visible()
    assert page.url == f"{server.url}/r/{code}"
    assert [each for each in asked if invitation.partition("#")[2] in each] == []

    south = await guest_of(page, server)
    await server.request("DELETE", f"/api/moderation/admissions/{south.id}", by=host)
    await link(page, "export or delete your data").click()
    await button(page, "Delete this guest").click()
    await button(page, "Delete for good").click()
    await link(page, "Sign in").click()
    await submit(page, "Sign in", username="North", current_password=PASSWORD)
    await expect(link(page, "Moderation")).to_be_visible()
    await expect(link(page, "Leaderboards").first).to_be_visible()


async def test_a_moderator_admits_a_player_from_before_the_switch(server, visit):
    host, south = await first_moderator(server), await server.guest("South")
    server.settings = replace(server.settings, private=True)
    await server.restart()
    page = await visit_as(visit, server, host, "moderation/find?text=South", "phone")
    name = page.locator(".brand bdi")
    assert await name.evaluate("(name) => name.scrollWidth <= name.clientWidth")
    for press, then, status in (
        ("Admit to the site", "Withdraw admission", 200),
        ("Withdraw admission", "Admit to the site", 403),
    ):
        await button(page, press).click()
        await expect(button(page, then)).to_be_visible()
        assert (await server.request("GET", "/api/lobby", by=south)).status == status
    await button(page, "Ban").click()
    await expect(button(page, "Lift the ban")).to_be_visible()

    await link(page, "Invitations").click()
    await button(page, "Who came by it").click()
    await expect(button(page, "Withdraw admission")).to_be_visible()


async def test_the_docs_example_shows_a_clubs_board_on_another_site(serve, visit, problems):
    problems.allow("CORS policy|ERR_FAILED")
    [example] = re.findall(r"```html\n(.*?)```", DOCS.read_text(), re.DOTALL)

    async def club_page(_request):
        html = example.replace("https://solitaire.example.org", server.url)
        return web.Response(text=html.replace("CLUB_ID", club["id"]), content_type="text/html")

    site = web.Application()
    site.router.add_get("/", club_page)
    async with Host(site) as elsewhere:
        server = await serve(allowed_origins=str(elsewhere.make_url("/")))
        north = await server.guest("<i>North")
        club, code = await new_club(server, north), await server.new_race(north)
        await win_daily(server, north)
        page = await visit_as(visit, server, north, f"clubs/{club['id']}")
        await button(page, "Club settings").click()
        await page.get_by_label("Non-members may read").check()
        await button(page, "Save").click()
        await expect(page.get_by_role("dialog")).to_be_hidden()

        # Another port of the same host is sent the player's cookie.
        await page.goto(str(elsewhere.make_url("/")))
        await expect(page.get_by_role("listitem")).to_have_text(re.compile(r"<i>North: \d+ points"))
        snapshot = await page.evaluate(FIRST_FRAME, f"{server.url}/ws/{code}")
        assert (snapshot["race"]["code"], snapshot["race"]["standings"]) == (code, [])
        assert await page.evaluate(TRY_TO_WRITE, f"{server.url}/api/me/delete") == "TypeError"
        assert (await server.get("/api/session", by=north))["player"]["name"] == north.name
