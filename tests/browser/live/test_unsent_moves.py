"""What a player did while offline reaches the server, once, whatever becomes of the page."""

import pytest
import pytest_asyncio
from msgspec import to_builtins
from playwright.async_api import expect

from tests.browser.support.pages import button, guest_of, link, resign, sees
from tests.browser.support.table import eventually, open_race, practise, win_of
from tests.support.wire import eventually as until

WIN = win_of("freecell")
KEPT = "Object.keys(localStorage).filter((key) => key.startsWith('samedeal.unsent.')).length"


class Network:
    """Cuts a browser off from the API and the sockets. Its pages still load, as from a cache."""

    def __init__(self, context):
        self.context, self.is_up, self.sockets, self.attempts = context, True, [], 0
        self.failure = None
        """How requests are answered meanwhile, if at all."""
        self.refused = 0

    async def open(self):
        await self.context.route("**/api/**", self._request)
        await self.context.route_web_socket("**/ws/**", self._socket)
        return self

    async def cut(self):
        self.is_up = False
        while self.sockets:
            await self.sockets.pop().close(code=1012)

    async def _request(self, route):
        self.refused += not self.is_up
        if self.is_up:
            await route.fallback()
        else:
            await (route.fulfill(**self.failure) if self.failure else route.abort())

    async def _socket(self, socket):
        self.attempts += 1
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
    return await practise(await network.context.new_page(), server.url, "freecell")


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


def to_cell(pile):
    return {"type": "move", "from": pile, "to": "c"}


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
    table = await practise(await network.context.new_page(), server.url, "freecell")
    await go_offline(table, network)
    await play(table, 0, 3)
    await expect(table.page.locator(".connection-status")).to_contain_text("Do not reload")
    await link(table.page, "Home").click()
    network.is_up = True
    await sees(table.page, "Your last moves are now stored")
    await table.stored("moves", 3)


async def test_a_win_is_announced_only_once_it_is_stored(server, table, network):
    socket = await on_another_device(server, table)
    await socket.play(to_builtins(WIN.actions[:-1]))
    await button(table.page, "Play here").click()
    await table.shows(WIN.views[-2])
    await go_offline(table, network)
    await table.by_keys(WIN.actions[-1])
    await expect(table.message).to_contain_text("once the server has stored it")
    await expect(table.announcements).not_to_contain_text("solved", ignore_case=True)
    await link(table.page, "Home").click()
    network.is_up = True
    await sees(table.page, "Your win is now stored")
    assert (await table.standing())["state"] == "won"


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
    page = await network.context.new_page()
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


async def test_a_resignation_follows_the_moves_before_it(table, network):
    await go_offline(table, network)
    await play(table, 0, 3)
    await resign(table.page)
    await link(table.page, "Home").click()
    network.is_up = True
    await table.stored("state", "resigned")
    assert (await table.standing())["moves"] == 3
    await nothing_is_kept(table.page)


@pytest.mark.parametrize("leaves", [False, True])
async def test_nothing_is_played_on_top_of_a_game_that_went_on_elsewhere(
    server, table, network, leaves
):
    await go_offline(table, network)
    await table.keys("1", "q")
    await resign(table.page)
    if leaves:
        await link(table.page, "Home").click()
    elsewhere = await on_another_device(server, table)
    await elsewhere.play([to_cell("t2")])
    network.is_up = True
    await sees(table.page, "The game went on elsewhere")
    await nothing_is_kept(table.page)
    standing = await table.standing()
    assert (standing["state"], standing["moves"]) == ("playing", 1)
    if leaves:
        await elsewhere.catch_up()


async def test_moves_that_were_sent_and_lost_are_not_taken_for_another_devices(
    server, table, network
):
    network.sockets[-1].on_message(lambda _: None)
    await table.keys("1", "q", "3", "w")
    await go_offline(table, network)
    elsewhere = await on_another_device(server, table)
    await elsewhere.play([to_cell("t2")])
    network.is_up = True
    await sees(table.page, "The game went on elsewhere")
    await table.shows(elsewhere.board)
    assert (await table.standing())["moves"] == 1


async def test_moves_wait_for_their_own_player(server, table, network):
    page, north = table.page, await guest_of(table.page, server)
    await go_offline(table, network)
    await play(table, 0, 2)
    await page.goto("about:blank")
    network.is_up, attempts = True, network.attempts

    async def open_as(guest):
        cookie = {"name": "samedeal", "value": guest.token, "url": server.url}
        await page.context.add_cookies([cookie])
        await page.goto(server.url)
        await expect(button(page, f"Your profile: {guest.name}")).to_be_visible()

    await open_as(await server.guest("South"))
    await expect(button(page, "Practise")).to_be_visible()
    assert (await page.evaluate(KEPT), network.attempts) == (1, attempts)
    await open_as(north)
    await table.stored("moves", 2)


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


async def test_only_twenty_games_are_kept_and_none_for_over_a_week(server, visit):
    page = await visit(server.url)
    await page.evaluate(
        """() => {
            const keep = (code, days) => localStorage.setItem(`samedeal.unsent.other.${code}`,
                JSON.stringify({ player: "other", code, savedAt: Date.now() - days * 864e5 }));
            keep("OLD", 7.1);
            localStorage.setItem("samedeal.unsent.other.TORN", "{");
            window.keep = keep;
        }"""
    )
    await nothing_is_kept(page)
    await page.evaluate("for (let n = 0; n < 25; n += 1) keep(n, n / 10)")
    await eventually(lambda: page.evaluate(KEPT), 20)
    assert await page.evaluate("'samedeal.unsent.other.0' in localStorage")


@pytest.mark.parametrize("noticed", [True, False])
async def test_of_four_undos_into_an_unseen_past_one_waits_and_says_so(table, network, noticed):
    await play(table, 0, 5)
    await table.stored("moves", 5)
    await table.page.reload()
    await table.dealt(auto_play=True)
    await table.shows(WIN.views[5])
    if noticed:
        await go_offline(table, network)
    else:
        network.sockets[-1].on_message(lambda _: None)
    await table.keys(*"uuuu")
    await expect(table.message).to_contain_text("waiting for the server")
    await network.cut()
    network.is_up = True
    await table.shows(WIN.views[4])
    await nothing_is_kept(table.page)
    assert (await table.standing())["moves"] == 6


@pytest.mark.parametrize(
    "failure",
    [
        None,
        {"status": 503, "json": {"code": "unavailable", "message": "play is paused"}},
        {"status": 404, "json": {"message": "no route"}},
        {"status": 200, "content_type": "text/html", "body": "<h1>Sign in to the Wi-Fi</h1>"},
    ],
    ids=["silence", "paused", "gateway", "portal"],
)
async def test_no_socket_is_tried_until_the_server_answers(table, network, problems, failure):
    problems.allow("503|404")
    network.failure, attempts = failure, network.attempts
    await go_offline(table, network)
    await play(table, 0, 1)
    await until(lambda: network.refused >= 2)
    assert network.attempts == attempts
    network.is_up = True
    await table.stored("moves", 1)
    assert network.attempts == attempts + 1


async def test_the_queue_too_asks_before_it_tries_a_socket(server, network):
    page = await network.context.new_page()
    await page.goto(f"{server.url}/quick/freecell")
    await button(page, "Find an opponent").click()
    await sees(page, "Nobody yet")
    await network.cut()
    await until(lambda: network.refused >= 2)
    network.is_up = True
    await sees(page, "Looking for someone")
    assert network.attempts == 2
