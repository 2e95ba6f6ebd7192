"""A page that is open while the server is upgraded, or whose cluster runs two versions."""

import itertools
import shutil
import subprocess

import pytest
import pytest_asyncio
from aiohttp import web
from aiohttp.test_utils import TestServer
from playwright.async_api import expect

from samedeal_server.web import pages
from tests.browser.support.client import WEB
from tests.browser.support.pages import button, heading, link, sees_cards
from tests.browser.support.proxy import proxy
from tests.browser.support.table import Table, open_race, practise
from tests.browser.support.wins import win_of
from tests.support.programs import CHECKOUT, run

FIRST_RELEASE = "df2d357"
OUTAGE = r"ERR_|status of (404|503)|WebSocket connection"
WIN = win_of("freecell")


@pytest.fixture
def upgrade(tmp_path, monkeypatch):
    """After `upgrade()`, a server that starts has a client whose daily page says "Upgraded"."""
    client = shutil.copytree(WEB, tmp_path / "client")
    daily = client / "pages" / "daily.js"
    daily.write_text(daily.read_text("utf-8").replace("`Daily ", "`Upgraded "), "utf-8")
    return lambda: monkeypatch.setattr(pages, "STATIC_ROOT", client)


@pytest.mark.parametrize(("has_every_page", "title"), [(True, "Daily"), (False, "Upgraded")])
async def test_a_game_goes_on_and_the_next_page_is_wholly_of_one_version(
    server, visit, problems, upgrade, has_every_page, title
):
    problems.allow(OUTAGE)
    page = await visit()
    if not has_every_page:
        await page.route("**/rest.js*", lambda route: route.abort())
    table = await practise(page, server.url, "freecell")
    await page.wait_for_load_state("networkidle")
    await page.evaluate("window.isSamePage = true")
    upgrade()
    await server.restart()
    await table.by_keys(WIN.actions[0])
    await table.stored("moves", 1)
    assert await page.evaluate("window.isSamePage")

    await link(page, "Home").click()
    await link(page, "Daily").click()
    await expect(heading(page)).to_contain_text(title)
    assert await page.evaluate("'isSamePage' in window") == has_every_page


async def test_a_page_whose_code_met_an_outage_loads_at_the_next_click(server, visit, problems):
    problems.allow(rf"{OUTAGE}|cannot be reached")
    page = await visit()
    await page.route("**/{rest,daily}.js*", lambda route: route.abort())
    await page.goto(server.url)
    await link(page, "Daily").click()
    await expect(heading(page)).to_have_text("This page did not load")
    await page.unroute("**/{rest,daily}.js*")
    await link(page, "Daily").click()
    await expect(heading(page)).to_contain_text("Daily")


@pytest.mark.parametrize("file", ["loader", "main"])
async def test_a_page_whose_first_code_fails_says_so(server, visit, problems, file):
    problems.allow(OUTAGE)
    page = await visit()
    await page.route(f"**/{file}.js*", lambda route: route.abort())
    await page.goto(server.url)
    notice = page.get_by_text("Check your connection")
    await expect(notice).to_be_hidden()
    await page.evaluate("document.getAnimations().forEach((each) => each.finish())")
    await expect(notice).to_be_visible()
    await page.unroute(f"**/{file}.js*")
    await page.reload()
    await expect(button(page, "Race a friend")).to_be_visible()
    await expect(notice).to_have_count(0)


@pytest.mark.databases("postgresql")
async def test_a_cluster_of_two_versions_gives_a_page_its_own_code(redis, serve, visit, upgrade):
    old = await serve(redis=redis.url)
    upgrade()
    new = await serve(redis=redis.url)
    # The page comes from the old node, and each file is first asked of the new one.
    turns = itertools.chain([old], itertools.repeat(new))

    def choose(request):
        return (old if b"?tries=ii " in request else next(turns)).settings.port

    async with proxy(choose) as url:
        page = await visit(f"{url}/daily/munger")
        await expect(heading(page)).to_have_text("Daily Munger")
        await page.reload()
        await expect(heading(page)).to_have_text("Upgraded Munger")
        await page.close()
    gone = await new.request("GET", "/static/0123456789ab/main.js", max_redirects=17)
    assert gone.status == 404
    version = pages.read_client(pages.STATIC_ROOT).version
    for never_served in "images/none.png", "main.js", f"{version}/none.js":
        answer = await new.request("GET", f"/static/{never_served}", allow_redirects=False)
        assert answer.status == 404


@pytest_asyncio.fixture(loop_scope="session")
async def first_release(tmp_path):
    """The port of a server of that release's client."""
    command = ["git", "archive", f"{FIRST_RELEASE}:client/web"]
    archive = subprocess.run(command, cwd=CHECKOUT, capture_output=True)
    if archive.returncode:
        pytest.skip("this checkout lacks the history")
    run("tar", "x", cwd=tmp_path, input=archive.stdout)
    html = (tmp_path / "index.html").read_text("utf-8").replace('href="./"', 'href="/"')

    async def index(_):
        return web.Response(text=html, content_type="text/html")

    app = web.Application()
    app.add_routes([web.static("/static", tmp_path), web.get("/{page:.*}", index)])
    async with TestServer(app) as old:
        yield old.port


async def test_a_page_of_the_first_release_plays_on_and_is_given_no_new_module(
    server, visit, problems, first_release
):
    """The upgrade comes before the page has fetched the daily's module."""
    problems.allow(rf"{OUTAGE}|^Uncaught: $")  # A failed import has no stack.
    upgraded = (b"/api/", b"/ws/", b"/static/pages/daily.js")

    def choose(request):
        return server.settings.port if request.startswith(upgraded) else first_release

    async with proxy(choose) as url:
        page = await visit()
        table = Table(page, url, await open_race(page, url, "freecell", WIN.deal, seats=1))
        await button(page, "Deal the cards").click()
        await sees_cards(page)
        await page.wait_for_load_state("networkidle")
        upgraded = b"/"
        await server.restart()
        await table.by_keys(WIN.actions[0])
        await table.stored("moves", 1)

        await link(page, "Home").click()
        await link(page, "Daily").click()
        await button(page, "Reload").click()
        await expect(heading(page)).to_contain_text("Daily")
        await page.close()
