from playwright.async_api import expect

from samedeal_server.features.overlays.service import RESULT_SHOWN_SECONDS
from tests.browser.app.test_every_screen import (
    AXE,
    MARKUP,
    SERIOUS_FINDINGS,
    TOO_WIDE_WITH_LARGE_TEXT,
)
from tests.browser.support.pages import DEAL, LINE, button, heading, sees, visit_as
from tests.support.lines import first_score
from tests.support.wire import eventually

OUTAGE = "WebSocket connection|net::ERR_CONNECTION|status of 503"
CARDS_BY_PILE = """(tile) => [...tile.querySelectorAll(".playing-card")]
    .map(({ dataset }) => `${dataset.in} ${dataset.card}`).sort()"""


def names(page):
    return page.locator(".board-tile .name")


async def shows_board_of(page, socket):
    tile = page.locator(".board-tile").filter(has_text=socket.guest.name)
    own = sorted(f"{pile} {card}" for pile, cards in socket.board.items() for card in cards)

    async def is_the_same():
        return await tile.evaluate(CARDS_BY_PILE) == own

    await eventually(is_the_same)


async def is_accessible(page):
    await page.evaluate(AXE.read_text("utf-8"))
    assert await page.evaluate(SERIOUS_FINDINGS, {}) == []
    assert await page.evaluate(TOO_WIDE_WITH_LARGE_TEXT) == []


async def started(server, host, *players, **config):
    guests = [await server.guest(name) for name in players]
    code = await server.new_race(host, seats=len(guests), deal=DEAL, **config)
    return code, await server.start(code, *guests)


async def test_a_spectator_enlarges_boards_by_keyboard_and_follows_the_series(
    server, visit, problems
):
    problems.allow(OUTAGE)
    host, everyone = await server.guest("Host"), ["North", "South", MARKUP]
    code, sockets = await started(server, host, *everyone, boards="everyone", last_call=30)
    page = await visit(f"{server.url}/r/{code}/watch")
    await expect(names(page)).to_have_text(everyone)
    await sockets[1].play(LINE[: first_score(LINE)])
    await expect(page.locator(".board-tile .place")).to_have_text(["2", "1", "2"])
    await shows_board_of(page, sockets[1])

    await page.get_by_role("button", name="South").press("Enter")
    await page.get_by_label("Second board").select_option(sockets[0].guest.id)
    await expect(names(page)).to_have_text(["South", "North"])
    await expect(page.get_by_role("listitem").filter(has_text="pile 8:").last).to_be_attached()
    await is_accessible(page)
    await page.get_by_role("button", name="South").press("Escape")
    await expect(names(page)).to_have_text(everyone)

    await server.restart()
    sockets = [await server.connect(code, each.guest) for each in sockets]
    await sockets[0].play(LINE[:3])
    await shows_board_of(page, sockets[0])
    await page.clock.install()
    for socket in sockets:
        await socket.tell("resign")
    next_code = (await server.post(f"/api/races/{code}/rematch", by=host))["code"]
    await expect(button(page, "Go to the next round")).to_be_visible()
    await page.clock.fast_forward(8000)
    await page.wait_for_url(f"**/r/{next_code}/watch")
    await page.goto(f"{server.url}/r/{code}/replay")
    await sees(page, "30 s last call")


async def test_someone_who_has_finished_watches_the_last_player_under_their_result(server, visit):
    code, (north, south, east) = await started(
        server, await server.guest("Host"), "North", "South", "East"
    )
    await north.play(LINE)
    page = await visit_as(visit, server, north.guest, f"r/{code}/watch", "phone")
    await sees(page, "The boards are hidden")
    await page.goto(f"{server.url}/r/{code}")
    await expect(heading(page)).to_have_text("You win!")
    await expect(names(page)).to_have_count(0)

    await east.tell("resign")
    await south.play(LINE[:5])
    await shows_board_of(page, south)
    await expect(heading(page)).to_be_in_viewport()
    await expect(page.locator(".board-tile")).to_be_in_viewport()
    await page.set_viewport_size({"width": 1280, "height": 800})
    await expect(page.locator(".reaction-presets")).to_be_in_viewport(ratio=1)
    await page.set_viewport_size({"width": 360, "height": 640})
    await is_accessible(page)
    await south.tell("resign")
    await expect(page.locator(".live-boards")).to_have_count(0)
    await page.get_by_text("The final boards").click()
    await expect(names(page)).to_have_text(["North", "South", "East"])
    await shows_board_of(page, south)
    await is_accessible(page)


async def test_a_host_streams_a_match_until_they_revoke_the_key(server, visit, problems):
    problems.allow(OUTAGE)
    host = await server.guest("Host")
    code, (north, south) = await started(server, host, "North", "South", boards="host", first_to=2)
    page = await visit_as(visit, server, host, f"r/{code}/watch")
    await button(page, "Stream this").click()
    await button(page, "Make an address").click()
    await page.get_by_role("dialog").get_by_role("combobox").select_option("2")
    address = await page.get_by_label("The overlay’s address").input_value()
    await is_accessible(page)

    overlay, sent = await visit(None), []
    overlay.on("request", lambda request: sent.append(f"{request.url} {request.headers}"))
    overlay.on("websocket", lambda socket: sent.append(socket.url))
    await overlay.goto(address)
    await north.play(LINE[:5])
    await shows_board_of(overlay, north)
    await is_accessible(overlay)
    for ground in ("html", "body", "main"):
        await expect(overlay.locator(ground)).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    assert code not in await overlay.content()
    assert address.partition("#")[2] not in "".join(sent)
    assert await overlay.context.cookies() == []

    await server.restart()
    north, south = [await server.connect(code, each.guest) for each in (north, south)]
    await north.play(LINE[5:8])
    await shows_board_of(overlay, north)
    for socket in (south, north):
        await socket.tell("resign")
    await expect(overlay.locator(".match-score")).to_contain_text("North 1 South 0")
    await server.post(f"/api/races/{code}/rematch", by=host)
    server.clock.advance(RESULT_SHOWN_SECONDS)
    await sees(overlay, "Race 2")

    await button(page, "Stream this").click()
    await page.get_by_role("button", name="Revoke").click()
    await sees(overlay, "has been revoked")
    await expect(overlay.get_by_text("North")).to_have_count(0)
