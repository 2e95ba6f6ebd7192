"""A bare client, which does only what a test tells it and keeps every frame."""

import asyncio
import inspect
import json
from contextlib import asynccontextmanager
from dataclasses import dataclass

import aiohttp

PATIENCE = 30


@asynccontextmanager
async def waiting(describe, seconds=PATIENCE):
    """Limits the block's time. On a timeout, `describe()` says what it was waiting for."""
    try:
        async with asyncio.timeout(seconds) as deadline:
            yield
    except TimeoutError:
        if not deadline.expired():
            raise
        raise TimeoutError(f"waited {seconds} s for {describe()}") from None


async def eventually(condition, *, seen=None):
    """Polls until `condition`, which may be async, gives something true, and returns that.

    A timeout quotes the condition, its last result, and whatever `seen()` returns.
    """
    result, pause = "nothing", 0.001

    def describe():
        more = f"; last seen: {seen()}" if seen else ""
        return f"{source_of(condition)}\nwhich last gave {result!r}{more}"

    async with waiting(describe):
        while True:
            outcome = condition()
            if result := await outcome if asyncio.iscoroutine(outcome) else outcome:
                return result
            await asyncio.sleep(pause)
            pause = min(2 * pause, 0.02)


def source_of(condition):
    """Returns a function's source and the values that it closes over, or else its `repr`."""
    if not inspect.isfunction(condition):
        return repr(condition)
    values = inspect.getclosurevars(condition).nonlocals
    return inspect.getsource(condition).strip() + "".join(
        f"\n  {name} = {value!r:.500}" for name, value in values.items()
    )


@dataclass(frozen=True)
class Guest:
    id: str
    name: str
    token: str
    bot_account: bool = False


@dataclass(frozen=True)
class Answer:
    status: int
    body: object
    headers: dict

    @property
    def error(self):
        return self.status, self.body["code"]


class Wire:
    """Talks to the server at `self.url`. Close it with `close_wire`."""

    url = None
    _session = None
    _kept = ()

    @property
    def session(self):
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, force_close=True),
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        return self._session

    async def close_wire(self):
        if self._session:
            await self._session.close()

    async def request(self, method, path, body=None, *, by=None, headers=None, **options):
        async with self.session.request(
            method, self.url + path, json=body, headers=_headers(by, headers), **options
        ) as response:
            is_json = response.content_type == "application/json"
            content = await (response.json() if is_json else response.text())
            return Answer(response.status, content, response.headers)

    async def get(self, path, **options):
        """The body of an answer that must succeed."""
        return _succeeded(await self.request("GET", path, **options))

    async def post(self, path, body=None, **options):
        """The body of an answer that must succeed."""
        return _succeeded(await self.request("POST", path, body, **options))

    async def guest(self, name="Guest"):
        return Guest(**await self.post("/api/players", {"name": name}))

    async def bot(self, name="Robot"):
        return Guest(**await self.post("/api/players", {"name": name, "bot": True}))

    async def new_race(self, host, game="freecell", **config):
        return (await self.post("/api/races", {"game": game, **config}, by=host))["code"]

    async def race(self, code):
        return await self.get(f"/api/races/{code}")

    async def open_socket(self, path, guest=None, headers=None, **options):
        frames = await self.session.ws_connect(
            self.url + path, headers=_headers(guest, headers), **options
        )
        self._kept = (*self._kept, frames)  # or one that a test ignores would be closed as garbage
        return frames

    async def connect(self, code, guest=None, *, watch=False, **options):
        """A socket that has had its first snapshot."""
        frames = await self.open_socket(f"/ws/{code}{'?watch=1' * watch}", guest, **options)
        socket = Socket(frames, code, guest)
        assert (await socket.next())["type"] == "snapshot"
        return socket

    async def start(self, code, *guests):
        """Seats the guests, gets them ready, and returns their sockets once they have boards."""
        sockets = [await self.connect(code, guest) for guest in guests]
        for socket in sockets:
            await socket.send({"type": "ready"})
        for socket in sockets:
            await socket.next("snapshot")
        return sockets

    async def running_race(self, players=2, game="freecell", **config):
        """The sockets of new guests in a race that has just started."""
        guests = [await self.guest(f"Player {n + 1}") for n in range(players)]
        return await self.start(
            await self.new_race(guests[0], game, seats=players, **config), *guests
        )


class Socket:
    def __init__(self, frames, code, guest):
        self.frames, self.code, self.guest = frames, code, guest
        self.received = []
        self.snapshot = self.race = self.board = None
        self.seq = 0
        self.followed = {}

    async def send(self, message):
        await self.frames.send_json(message)

    async def next(self, *types):
        """Returns the next message of one of these types, or of any type."""
        async with self._waiting(lambda: f"a message of type {' or '.join(types) or 'any'}"):
            return await self._next(types)

    async def race_where(self, condition):
        """Returns the race as last told, once that meets the condition."""
        async with self._waiting(lambda: f"{source_of(condition)}\nof the race {self.race}"):
            while not condition(self.race):
                await self._next(("race", "snapshot"))
        return self.race

    async def finished(self):
        return await self.race_where(lambda race: race["status"] == "finished")

    async def act(self, action):
        await self.send({"seq": self.seq + 1, **action})
        return await self.next("diff", "refused")

    async def play(self, actions):
        """Sends them all ahead, and expects each to be accepted."""
        for seq, action in enumerate(actions, self.seq + 1):
            await self.send({"seq": seq, **action})
        for _ in actions:
            answer = await self.next("diff", "refused")
            assert answer["type"] == "diff", answer

    async def tell(self, type_):
        """Sends a command, and returns once the server has dealt with it."""
        await self.send({"type": type_})
        await self.catch_up()

    async def follow(self, *players):
        """Follows these sockets' players, and returns the ids of the boards or the error codes."""
        seen = len(self.received)
        await self.send({"type": "follow", "players": [player.guest.id for player in players]})
        await self.catch_up()
        answers = [each for each in self.received[seen:] if each["type"] in ("board", "error")]
        return [each.get("player") or each["code"] for each in answers]

    async def catch_up(self):
        await self.send({"type": "ping"})
        return await self.next("pong")

    async def close_code(self):
        """Reads until the server closes."""
        async with self._waiting(lambda: "the server to close the socket"):
            while (frame := await self.frames.receive()).type is aiohttp.WSMsgType.TEXT:
                self._note(json.loads(frame.data))
        return frame.data if frame.type is aiohttp.WSMsgType.CLOSE else self.frames.close_code

    async def close(self):
        await self.frames.close()

    async def _next(self, types):
        while (frame := await self.frames.receive()).type is aiohttp.WSMsgType.TEXT:
            message = json.loads(frame.data)
            self._note(message)
            if not types or message["type"] in types:
                return message
        raise ConnectionError(f"closed with {self.frames.close_code}, awaiting {types}")

    def _waiting(self, describe):
        return waiting(lambda: f"{describe()}; the last messages were {self.received[-3:]}")

    def _note(self, message):
        self.received.append(message)
        self.race = message.get("race", self.race)
        if message["type"] == "snapshot":
            self.snapshot, self.seq = message, message["seq"]
            self.board = message["board"] and dict(message["board"])
        elif message["type"] == "diff":
            self.seq = message["seq"]
            _apply(self.board, message["changes"])
        elif message["type"] == "board":
            self.followed[message["player"]] = dict(message["board"])
        elif message["type"] == "board_diff":
            _apply(self.followed[message["player"]], message["changes"])


def _apply(board, changes):
    for change in changes:
        board[change["pile"]] = board[change["pile"]][: change["keep"]] + change["add"]


def _headers(guest, others):
    return ({"Authorization": f"Bearer {guest.token}"} if guest else {}) | (others or {})


def _succeeded(answer):
    assert answer.status < 300, answer
    return answer.body
