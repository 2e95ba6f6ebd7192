"""A player's view of the table: read the cards off the page, and move them as a person would."""

import asyncio
import time
from dataclasses import dataclass

import msgspec
from playwright.async_api import expect

from samedeal_engine.actions import Draw
from tests.browser.support.wins import win_of
from tests.support.wire import source_of, waiting

# Where each card is going, not where its animation has got to.
LOOK = """() => {
    const felt = document.querySelector(".felt");
    const origin = felt.getBoundingClientRect();
    const [piles, slots] = [{}, {}];
    for (const slot of felt.querySelectorAll(".slot")) {
        piles[slot.dataset.pile] = [];
        slots[slot.dataset.pile] = slot.getBoundingClientRect();
    }
    const cards = [...felt.querySelectorAll(".playing-card")];
    for (const card of cards.sort((a, b) => a.style.zIndex - b.style.zIndex)) {
        const { e, f } = new DOMMatrix(card.style.transform);
        const [width, height] = [card.offsetWidth, card.offsetHeight];
        const place = { x: origin.x + e, y: origin.y + f, width, height };
        piles[card.dataset.in].push({ name: card.dataset.card, ...place });
    }
    const forced = !document.querySelector(".table-finish").hidden;
    return JSON.stringify({ piles, slots, forced });
}"""


@dataclass
class Sight:
    """The table at one moment: every card's and slot's box, and whether Finish is offered."""

    piles: dict
    slots: dict
    forced: bool

    @property
    def board(self):
        return {pile: [card["name"] for card in cards] for pile, cards in self.piles.items()}

    def spot(self, pile, count=1):
        """A point on the strip of a card that shows however it is covered."""
        box = self.piles[pile][-count] if self.piles[pile] else self.slots[pile]
        return box["x"] + box["width"] / 2, box["y"] + 5


async def post(page, url, body):
    """A request with the page's cookie."""
    origin = "/".join(url.split("/")[:3])
    response = await page.request.post(url, data=body, headers={"Origin": origin})
    assert response.ok, await response.text()
    return await response.json()


async def open_race(page, url, game, deal, seats):
    """Signs the page in, and opens a new race of its own."""
    await post(page, f"{url}/api/session", {"name": "North"})
    race = await post(page, f"{url}/api/races", {"game": game, "deal": deal, "seats": seats})
    await page.goto(f"{url}/r/{race['code']}")
    return race["code"]


async def practise(page, url, game, deal=None):
    """Opens a table for one with auto-play off, by default on the deal of `win_of`."""
    code = await open_race(page, url, game, deal or win_of(game).deal, seats=1)
    await page.get_by_role("button", name="Deal the cards").click()
    table = await Table(page, url, code).dealt()
    await table.switch_auto_play()
    return table


class Table:
    def __init__(self, page, url, code):
        self.page = page
        self.url = url
        self.code = code
        self.message = page.locator(".table-message")
        self.announcements = page.locator(".table-log")

    async def dealt(self):
        await expect(self.page.locator(".playing-card").first).to_be_attached()
        await expect(self.page.locator(".cards[aria-busy]")).to_have_count(0)
        return self

    async def switch_auto_play(self):
        """Spares the frames that a click by the mouse waits for."""
        await self.page.locator("[aria-label=Auto-play]").dispatch_event("click")

    def button(self, name):
        return self.page.locator(".table-frame").get_by_role("button", name=name, exact=True)

    async def look(self):
        return msgspec.json.decode(await self.page.evaluate(LOOK), type=Sight)

    async def cards(self):
        return (await self.look()).piles

    async def board(self):
        return (await self.look()).board

    async def shows(self, board):
        """Waits for this board, and returns the sight of it."""
        return await eventually(self.look, board, key=lambda sight: sight.board)

    async def standing(self, name="North"):
        """As the server has it."""
        race = await (await self.page.request.get(f"{self.url}/api/races/{self.code}")).json()
        return next(standing for standing in race["standings"] if standing["name"] == name)

    async def stored(self, field, value):
        async def read():
            return (await self.standing())[field]

        await eventually(read, value)

    async def spot(self, pile, count=1):
        return (await self.look()).spot(pile, count)

    async def double_tap(self, pile):
        """Stamps the taps 100 ms apart, however busy the machine is."""
        devtools = await self.page.context.new_cdp_session(self.page)
        (x, y), now = await self.spot(pile), time.time()
        for at in now - 0.1, now:
            for kind, points in ("touchStart", [{"x": x, "y": y}]), ("touchEnd", []):
                event = {"type": kind, "touchPoints": points, "timestamp": at}
                await devtools.send("Input.dispatchTouchEvent", event)

    async def drag(self, start, end):
        await self.page.mouse.move(*start)
        await self.page.mouse.down()
        await self.page.mouse.move(*end)
        await self.page.mouse.up()

    async def by_mouse(self, action, sight):
        if isinstance(action, Draw):
            await self.page.mouse.click(*sight.spot("stock"))
        else:
            await self.drag(sight.spot(action.source, action.count), sight.spot(action.target))

    async def by_taps(self, action, sight):
        """With One tap off."""
        if isinstance(action, Draw):
            await self.page.touchscreen.tap(*sight.spot("stock"))
        else:
            await self.page.touchscreen.tap(*sight.spot(action.source, action.count))
            await self.page.touchscreen.tap(*sight.spot(action.target))

    async def by_keys(self, action, _sight=None):
        if isinstance(action, Draw):
            await self.keys("d")
        else:
            exactly = ["ArrowUp"] * (action.count - 1) or ["ArrowDown"]
            choice = exactly if action.source[0] == action.target[0] == "t" else []
            await self.keys(key_of(action.source), *choice, key_of(action.target))

    async def keys(self, *keys):
        for key in keys:
            await self.page.keyboard.press(key)

    async def play_until_forced(self, win, move):
        """Checks the board before every move, and stops when Finish appears."""
        for action, board in zip(win.actions, win.views, strict=False):
            sight = await self.shows(board)
            if sight.forced:
                return
            await move(action, sight)
        raise AssertionError("Finish never appeared")


def key_of(pile):
    if pile[0] == "t":
        return pile[-1]
    return "qwertyiop"[int(pile[1]) - 1] if pile[0] == "c" else pile[0]


async def eventually(read, expected, key=lambda value: value):
    """Polls until the `key` of what `read` gives equals `expected`, and returns what it gave."""
    seen = "nothing"
    async with waiting(lambda: f"{expected!r} from {source_of(read)}\nwhich last gave {seen!r}"):
        while (seen := key(value := await read())) != expected:
            await asyncio.sleep(0.02)
    return value
