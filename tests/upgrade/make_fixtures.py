"""Makes the files in `schema_0001/`: what a user of the first release may have stored.

It drives that release's own server, so it runs in a checkout of commit df2d357, after `make`:

    PYTHONPATH=. .venv/bin/python PATH/TO/make_fixtures.py NEW-FOLDER

`database.sqlite` is copied from under the running server, so it is as `kill -9` would leave it,
with the latest moves only in the log. `backup.sqlite` is `samedeal-server backup` at that moment.
`answers.json` has the players' secrets, what the API answered, and how to win each game in play.
"""

import asyncio
import json
import sqlite3
import sys
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.server.daily_play import attempt, pass_days, play_daily, play_out
from tests.server.people import (
    PASSWORD,
    claimed,
    in_hours,
    new_club,
    new_event,
    operate,
    play_deal,
    start_deal,
)

from samedeal_client import Guest
from samedeal_client.terminal.guests import GuestFile
from tests.support.features.matches import queue
from tests.support.lines import winning_line
from tests.support.server import LiveServer

ACCOUNTS = {
    "north": "North",
    "thai": "นัด",
    "polish": "Łukasz",
    "russian": "Мария",
    "japanese": "山田 太郎",
    "arabic": "ليلى",
    "hindi": "किरण",
    "lan": "Lan",
}
GUESTS = {"teacher": "Ms Zoë", "east": "East ♠", "west": "West", "gone": "Leaver"}


class Story:
    """Plays a few days of a small site, and keeps what a test needs to know of them."""

    def __init__(self, server):
        self.server = server
        self.players, self.recovery_codes, self.races, self.events = {}, {}, {}, {}
        self.in_play = []

    def who(self, *keys):
        return [self.players[key] for key in keys]

    async def sign_up(self):
        self.players["namesake"] = await self.server.guest("north")  # The claim renames them.
        for key, name in ACCOUNTS.items():
            self.players[key], self.recovery_codes[key] = await claimed(self.server, name)
        for key, name in GUESTS.items():
            self.players[key] = await self.server.guest(name)
        members = self.who("north", "thai", "polish", "east", "gone")
        self.club = await new_club(self.server, *members)
        pending = {"invitation": self.club["invitation"]}
        await self.server.post("/api/memberships", pending, by=self.players["west"])

    async def win(self, winner, *losers, seconds=100):
        line = await self.server.winning_line(winner.code)
        self.server.clock.advance(seconds)
        for count, loser in enumerate(losers, 3):
            await loser.play(line[:count])
        await winner.play(line)
        for loser in losers:
            await loser.tell("resign")
        await winner.finished()
        for socket in (winner, *losers):
            await socket.close()
        return winner.code

    async def dailies(self):
        server = self.server
        for day, keys in enumerate([("north", "thai", "gone"), ("thai", "north")]):
            for place, key in enumerate(keys, 1):
                code = await play_daily(server, self.players[key], seconds=60 * place)
                self.races[f"daily {day} {key}"] = code
            resigned = await play_daily(server, self.players["west"], seconds=20, moves=9)
            self.races[f"daily {day} west"] = resigned
            if day == 0:
                await pass_days(server)

    async def series(self):
        """A teacher who only watches, three finished rounds, and the lobby of a fourth."""
        server, teacher = self.server, self.players["teacher"]
        code = await server.new_race(teacher, seats=30)
        rounds = [("east", "west", "gone"), ("west", "east", "russian"), ("east", "russian")]
        for number, keys in enumerate(rounds, 1):
            sockets = [await server.connect(code, pupil) for pupil in self.who(*keys)]
            for socket in sockets:
                await socket.tell("ready")
            await (await server.connect(code, teacher, watch=True)).tell("start")
            for socket in sockets:
                await socket.next("snapshot")
            self.races[f"round {number}"] = await self.win(*sockets)
            code = (await server.post(f"/api/races/{code}/rematch", by=teacher))["code"]
        self.races["next round"] = code

    async def quick_match(self, *keys):
        queues = [await queue(self.server, guest) for guest in self.who(*keys)]
        matched = asyncio.create_task(queues[0].next("matched"))
        while not (await asyncio.wait([matched], timeout=0.3))[0]:
            self.server.clock.advance(1)
        code = matched.result()["code"]
        return await self.server.start(code, *self.who(*keys))

    async def rated_matches(self):
        for name, keys, seconds in [
            ("rated", ("north", "polish"), 100),
            ("released", ("thai", "lan"), 90),
            ("rated again", ("north", "thai"), 80),
            ("held", ("arabic", "hindi"), 1),
        ]:
            self.races[name] = await self.win(*await self.quick_match(*keys), seconds=seconds)
        for command in ("strike", "release"):
            await operate(self.server, "result", command, self.races["released"], "นัด")
            await self.server.site.notices.deliver()

    async def finished_event(self):
        server, organiser = self.server, self.players["north"]
        config = {"name": "Spring cup", "games": ["freecell", "athena"], "points": [10, 6, 4]}
        event = self.events["finished"] = await new_event(server, self.club, organiser, **config)
        for key, number, how in [
            ("thai", 1, {"seconds": 70}),
            ("north", 1, {"seconds": 90}),
            ("east", 1, {"seconds": 30, "moves": 12}),
            ("gone", 1, {"seconds": 95}),
            ("north", 2, {"seconds": 200}),
        ]:
            code = await play_deal(server, event, self.players[key], number, **how)
            self.races[f"event {number} {key}"] = code
        await server.post(f"{event}/close", by=organiser)
        await server.site.challenges.settle()

    async def against(self, race, owner, key):
        path = f"/api/races/{self.races[race]}/runs/{self.players[owner].id}"
        return (await self.server.post(path, by=self.players[key]))["code"]

    async def ghosts(self):
        server = self.server
        for name, race, owner, key in [
            ("ghost", "rated", "north", "japanese"),
            ("ghost of the deleted", "daily 0 gone", "gone", "japanese"),
            ("ghost of an event", "event 1 thai", "thai", "polish"),
        ]:
            (socket,) = await server.start(await self.against(race, owner, key), self.players[key])
            self.races[name] = await play_out(server, socket, seconds=85)
        bot = await server.post("/api/ghosts/munger", by=self.players["lan"])
        (socket,) = await server.start(bot["code"], self.players["lan"])
        self.races["bot"] = await play_out(server, socket, seconds=30, moves=5)

    async def leave_in_play(self, name, socket, line=None):
        line = line or await self.server.winning_line(socket.code)
        await socket.play(line[:4])
        self.races[name] = socket.code
        self.in_play.append((socket, line))

    async def games_in_play(self):
        server, (north, thai, east, west) = self.server, self.who("north", "thai", "east", "west")
        config = {
            "name": "Summer cup",
            "closes_at": in_hours(server, 48),
            "games": ["freecell"] * 2,
        }
        event = self.events["open"] = await new_event(server, self.club, north, **config)
        self.races["open event north"] = await play_deal(server, event, north, seconds=75)
        for socket in await self.quick_match("russian", "japanese"):
            await self.leave_in_play("rated in play", socket)
        await self.leave_in_play("open event thai", await start_deal(server, event, thai))
        await self.leave_in_play("daily in play", await attempt(server, east))

        deal, line = winning_line("candike")
        (solo,) = await server.start(
            await server.new_race(west, "candike", seats=1, deal=deal), west
        )
        await self.leave_in_play("practice", solo, line)
        for socket in await server.start(await server.new_race(east, seats=2), east, west):
            await self.leave_in_play("friendly", socket)
        code = await self.against("rated again", "north", "hindi")
        await self.leave_in_play("ghost in play", *await server.start(code, self.players["hindi"]))

        server.clock.advance(60)  # This checkpoints the moves so far into the seats' rows.
        await server.site.rooms.fold_records()
        await asyncio.sleep(0.5)
        for socket, line in self.in_play:
            await socket.play([line[4], {"type": "undo"}, *line[4:7]])

        self.races["ghost lobby"] = await self.against("round 1", "east", "arabic")
        self.races["lobby"] = await server.new_race(north, seats=2, time_limit=900)
        for guest in (north, self.players["lan"]):
            await server.connect(self.races["lobby"], guest)

    def requests(self):
        """Each path, with who asks for it. North, being in the club, may see everything."""
        club = f"/api/clubs/{self.club['id']}"
        yield from ((path, "north") for path in (club, f"{club}/events"))
        for event in self.events.values():
            yield from ((event + rest, "north") for rest in ("", "/results", "/results.csv"))
        for board in ("/api", club):
            for day in ("2031-03-12", "2031-03-13"):
                yield f"{board}/daily/freecell/leaderboard?date={day}", "north"
            for period in ("week", "month", "all"):
                yield f"{board}/leaderboards/freecell/{period}", "north"
        yield "/api/daily/freecell/archive", None
        yield "/api/ladder/freecell", None
        for name, code in self.races.items():
            reader = "north" if "event" in name else None
            yield f"/api/races/{code}", reader
            if name in ("round 2", "ghost", "ghost of an event", "event 2 north", "bot"):
                yield f"/api/races/{code}/replay", reader
        for name in ("round 1", "next round"):
            yield f"/api/races/{self.races[name]}/series", None
        for key, player in self.players.items():
            for rest in ("", "/results", "/stats", "/ratings/freecell"):
                yield f"/api/players/{player.id}{rest}", "north"
            if key != "gone":
                yield from ((path, key) for path in ("/api/daily/freecell", "/api/clubs"))
        north, thai = self.who("north", "thai")
        yield f"/api/players/{north.id}/versus/{thai.id}", "north"

    async def answers(self):
        server = self.server
        keys = {player: key for key, player in self.players.items()}
        return {
            "now": server.clock.now().isoformat(),
            "password": PASSWORD,
            "players": {key: asdict(player) for key, player in self.players.items()},
            "recovery_codes": self.recovery_codes,
            "races": self.races,
            "events": self.events,
            "in_play": [
                {
                    "code": s.code,
                    "by": keys[s.guest],
                    "seq": s.seq,
                    "board": s.board,
                    "win": line[7:],
                }
                for s, line in self.in_play
            ],
            "exported_games": {
                key: (await server.get("/api/me/export", by=self.players[key]))["games"]
                for key in ("polish", "japanese")
            },
            "answers": [
                {"path": path, "by": key, "body": await server.get(path, by=self.players.get(key))}
                for path, key in self.requests()
            ],
        }


def one_item_a_line(answers):
    def compact(value):
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))

    def field(value):
        if isinstance(value, list):
            return "[\n" + ",\n".join(map(compact, value)) + "\n]"
        return compact(value)

    return "{\n" + ",\n".join(f'"{key}":{field(value)}' for key, value in answers.items()) + "\n}\n"


async def make(folder, scratch):
    live = scratch / "samedeal.db"
    server = await LiveServer(f"sqlite:///{live}", frozen=True, fair_play=True).open()
    story = Story(server)
    await story.sign_up()
    await story.dailies()
    await story.series()
    await story.rated_matches()
    await story.finished_event()
    await story.ghosts()
    await server.post("/api/me/delete", {}, by=story.players["gone"])
    await server.site.notices.deliver()
    await story.games_in_play()

    (folder / "answers.json").write_text(one_item_a_line(await story.answers()), "utf-8")
    replay = await server.get(f"/api/races/{story.races['round 1']}/replay")
    (folder / "replay.json").write_text(json.dumps(replay) + "\n")
    for guest in story.who("east", "west"):
        GuestFile(scratch).keep("http://localhost:8080", Guest(**asdict(guest)))
    (folder / "guests.json").write_bytes((scratch / "guests.json").read_bytes())

    await server.site.journal.stored_clock()
    await operate(server, "backup", str(folder / "backup.sqlite"))
    with (
        closing(sqlite3.connect(live)) as source,
        closing(sqlite3.connect(folder / "database.sqlite")) as copy,
    ):
        source.backup(copy)
    await server.close_wire()
    await server.stop()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch_folder:
        asyncio.run(make(Path(sys.argv[1]).resolve(), Path(scratch_folder)))
