"""What a player did while offline reaches the server, once, whatever becomes of the page."""

import re

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.browser.support.pages import button, guest_of, link, resign, sees
from tests.browser.support.table import eventually, open_race, practise
from tests.browser.support.wins import win_of

WIN = win_of("freecell")
KEPT = "Object.keys(localStorage).filter((key) => key.startsWith('samedeal.unsent.')).length"


class Network:
    """Cuts a browser off from the API and the sockets. Its pages still load, as from a cache.

    `attempts` counts the connections to a race.
    """

    def __init__(self, context):
        self.context, self.is_up, self.sockets, self.attempts = context, True, [], 0

    async def open(self):
        await self.context.route("**/api/**", self._request)
        await self.context.route_web_socket("**/ws/**", self._socket)
        return self

    async def cut(self):
        self.is_up = False
        while self.sockets:
            await self.sockets.pop().close(code=1012)

    async def _request(self, route):
        await (route.fallback() if self.is_up else route.abort())

    async def _socket(self, socket):
        self.attempts += not re.search("/ws/(me|lobby)", socket.url)
        if self.is_up:
            self.sockets += [socket.connect_to_server(), socket]
        else:
            await socket.close(code=1012)


@pytest_asyncio.fixture(loop_scope="session")
async def network(visit, problems):
    problems.allow("WebSocket|net::ERR_")
    return await Network((await visit()).context).open()


@pytest_asyncio.fixture(loop_scope="session")
async def table(network, server):
    return await practise(network.context.pages[0], server.url, "freecell")


async def play(table, start, stop):
    for action in WIN.actions[start:stop]:
        await table.by_keys(action)


async def go_offline(table, network):
    await network.cut()
    await expect(table.page.locator(".connection-status")).to_contain_text("Reconnecting")


async def nothing_is_kept(page):
    await eventually(lambda: page.evaluate(KEPT), 0)


async def on_another_device(server, table):
    return await server.connect(table.code, await guest_of(table.page, server))


@pytest.mark.parametrize("leave", ["home", "reload", "close"])
async def test_moves_outlast_the_page(server, table, network, leave):
    page = table.page
    await play(table, 0, 2)
    await table.stored("moves", 2)
    await go_offline(table, network)
    await play(table, 2, 5)
    await table.keys("u")
    await expect(page.locator(".connection-status")).to_contain_text("moves are kept")
    if leave == "home":
        await link(page, "Home").click()
    elif leave == "reload":
        await page.reload()
    else:
        await page.close()
        page = table.page = await network.context.new_page()
        await page.goto(f"{server.url}/leaderboards")
    network.is_up = True
    await table.stored("moves", 6)
    await nothing_is_kept(page)
    assert (await on_another_device(server, table)).board == WIN.views[4]


@pytest.mark.parametrize(
    "fault",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('blocked') } })",
        "Storage.prototype.setItem = () => { throw new Error('full') }",
    ],
    ids=["blocked", "full"],
)
async def test_without_storage_moves_last_as_long_as_the_tab(server, network, fault):
    await network.context.add_init_script(fault)
    table = await practise(network.context.pages[0], server.url, "freecell")
    await go_offline(table, network)
    await play(table, 0, 3)
    await expect(table.page.locator(".connection-status")).to_contain_text("Do not reload")
    await link(table.page, "Home").click()
    network.is_up = True
    await sees(table.page, "Your last moves are now stored")
    await table.stored("moves", 3)


async def test_home_stops_offering_a_game_whose_end_it_has_just_sent(server, table, network):
    home = await network.context.new_page()
    await home.goto(server.url)
    await sees(home, "In play since")
    await go_offline(table, network)
    await resign(table.page)
    await expect(table.page.locator(".connection-status")).to_contain_text("moves are kept")
    await table.page.close()
    network.is_up = True
    await sees(home, "now stored")
    await expect(link(home, "Resume")).to_have_count(0)
    await sees(home, "Today’s dailies")


async def test_leaving_a_lobby_offline_says_that_the_seat_was_not_given_up(server, network):
    page = network.context.pages[0]
    code = await open_race(page, server.url, "freecell", WIN.deal, seats=2)
    await button(page, "Join the race").click()
    await expect(button(page, "Leave")).to_be_visible()
    await network.cut()
    await sees(page, "Reconnecting")
    await button(page, "Leave").click()
    await sees(page, "The server is out of reach")
    network.is_up = True
    await expect(page.locator(".connection-status")).to_be_empty()
    await button(page, "Leave").click()
    await eventually(lambda: server.race(code), [], key=lambda race: race["standings"])


async def test_nothing_is_played_on_top_of_a_game_that_went_on_elsewhere(server, table, network):
    await go_offline(table, network)
    await table.keys("1", "q")
    await resign(table.page)
    elsewhere = await on_another_device(server, table)
    await elsewhere.play([{"type": "move", "from": "t2", "to": "c"}])
    network.is_up = True
    await sees(table.page, "The game went on elsewhere")
    await nothing_is_kept(table.page)
    standing = await table.standing()
    assert (standing["state"], standing["moves"]) == ("playing", 1)


async def test_another_tab_leaves_the_moves_to_the_table_that_is_still_open(server, table, network):
    other = await network.context.new_page()
    await other.goto(server.url)
    await expect(button(other, "Practise")).to_be_visible()
    await go_offline(table, network)
    await play(table, 0, 3)
    network.is_up, attempts = True, network.attempts
    await table.stored("moves", 3)
    await expect(table.page.locator(".connection-status")).to_be_empty()
    assert network.attempts == attempts + 1
