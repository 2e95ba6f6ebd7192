"""A tournament, as tests organise and play it."""

from dataclasses import dataclass

from samedeal_server.features.tournaments.service import Tournaments
from tests.support.lines import first_score
from tests.support.wire import eventually

NAMES = ("North", "East", "South", "West", "Zenith", "Nadir")


async def guests(server, count):
    return [await server.guest(name) for name in NAMES[:count]]


async def new_cup(server, organiser, *entrants, start=True, **config):
    body = {"name": "Cup", "game": "freecell", "format": "knockout", "break_seconds": 0, **config}
    cup = Cup(server, (await server.post("/api/tournaments", body, by=organiser))["id"], organiser)
    for guest in entrants:
        await cup.ask("entries", guest)
    if start:
        await cup.ask("start")
    return cup


@dataclass
class Cup:
    server: object
    id: str
    organiser: object

    @property
    def path(self):
        return f"/api/tournaments/{self.id}"

    async def ask(self, action, by=None, body=None, method="POST"):
        answer = await self.attempt(action, by, body, method)
        assert answer.status < 300, answer
        return answer.body

    async def attempt(self, action, by=None, body=None, method="POST"):
        path = f"{self.path}/{action}"
        return await self.server.request(method, path, body, by=by or self.organiser)

    async def show(self, by=None):
        """Has the server do what is due, without waiting for its next turn."""
        await self.server.journal.stored()
        await self.server.services[Tournaments].update()
        shown = await self.server.get(self.path, by=by or self.organiser)
        del shown["now"]
        return shown

    async def until(self, **fields):
        async def has_them():
            shown = await self.show()
            return shown if fields.items() <= shown.items() else None

        return await eventually(has_them)

    async def race_of(self, guest):
        async def code():
            return (await self.show(guest))["your_race"]

        return await eventually(code)

    async def check_in(self, guest):
        socket = await self.server.connect(await self.race_of(guest), guest)
        await socket.tell("ready")
        return socket

    async def miss_deadline(self):
        """Lets the lobbies' time run out, with that which an unloaded one adds for reconnecting."""
        for seconds in (91, 21):
            self.server.clock.advance(seconds)
            await self.server.rooms.load_due()

    async def play(self, *guests, scoring=1, solve=False):
        """The first `scoring` guests send a card home, a second apart. The others make no move."""
        code = await self.race_of(guests[0])
        return await self.play_out(await self.server.start(code, *guests), scoring, solve)

    async def play_out(self, sockets, scoring=1, solve=False):
        line = await self.server.winning_line(sockets[0].code)
        for socket in sockets[:scoring]:
            self.server.clock.advance(1)
            await socket.play(line if solve else line[: first_score(line)])
        for socket in sockets[scoring * solve :]:
            await socket.tell("resign")
        return sockets[0].code

    async def table(self, *columns):
        rows = (await self.show())["standings"]
        return [tuple(row[name] for name in ("place", "name", *columns)) for row in rows]

    async def podium(self):
        return [(each["place"], each["name"]) for each in (await self.show())["podium"]]

    async def reasons(self):
        schedule = (await self.show())["schedule"]
        return [[tie["reason"] for tie in round_["ties"]] for round_ in schedule]
