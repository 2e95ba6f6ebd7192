"""Firefox and WebKit. Every other browser test runs in Chromium."""

import msgspec
import pytest

from samedeal_engine.actions import Draw
from tests.browser.support import table
from tests.browser.support.table import LOOK, Sight
from tests.browser.support.webdriver import firefox, webkit
from tests.browser.support.wins import win_of

pytestmark = [
    pytest.mark.slow,
    pytest.mark.parametrize("start", [firefox, webkit]),
    pytest.mark.timeout(600),
]

# With a stock and hidden cards, a win takes clicks, drags and the server's answers.
GAME = "candike"

MAKE_ERRORS = """() => {
    console.error("Logged");
    window.setTimeout(window.JSON.parse, 0, "{");
    window.fetch("http://[");
    document.body.setAttribute("style", "margin: 0");
}"""


async def win_by_mouse(window, win):
    """Checks the board before every move, and takes Finish when it is offered."""

    async def look():
        return msgspec.json.decode(await window.evaluate(LOOK), type=Sight)

    for action, board in zip(win.actions, win.views, strict=False):
        sight = await table.eventually(look, board, key=lambda sight: sight.board)
        if sight.forced:
            break
        if isinstance(action, Draw):
            await window.click(sight.spot("stock"))
        else:
            await window.drag(sight.spot(action.source, action.count), sight.spot(action.target))
    await window.press("Finish")


async def test_a_race_is_won_by_mouse_and_stored(server, start, tmp_path):
    win = win_of(GAME)
    south = await server.guest("South")
    code = await server.new_race(south, GAME, seats=2, deal=win.deal)
    rival = await server.connect(code, south)
    await rival.tell("ready")

    async with start(tmp_path) as window:
        await window.goto(server.url)
        await window.sees("Race a friend")
        await window.goto(f"{server.url}/r/{code}")
        await window.fill("Your name", "North")
        await window.press("Join the race")
        await window.press("I’m ready")
        await window.press("Auto-play")
        await win_by_mouse(window, win)
        await rival.race_where(lambda race: race["standings"][0]["state"] == "won")
        await rival.tell("resign")
        await rival.finished()
        await window.press("Results")
        await window.sees("You win!")

    await server.restart()
    standings = (await server.race(code))["standings"]
    results = [(each["name"], each["state"], each["place"]) for each in standings]
    assert results == [("North", "won", 1), ("South", "resigned", 2)]


async def test_every_kind_of_page_error_fails_a_test(server, start, tmp_path):
    async def make_errors():
        async with start(tmp_path) as window:
            await window.goto(server.url)
            await window.evaluate(MAKE_ERRORS)
            await table.eventually(window.errors, 4, key=len)
            await window.goto(server.url)

    with pytest.raises(AssertionError, match="The page reported") as failure:
        await make_errors()
    for error in ("Logged", "Uncaught", "Rejected", "style-src"):
        assert error in str(failure.value)
