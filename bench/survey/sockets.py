"""The survey's sockets. The games played on them are what later rows replay and review."""

import asyncio
from collections.abc import Sequence
from contextlib import closing
from typing import Any, Final

import msgspec
from sqlalchemy import select

from bench.load.games import templates
from bench.load.players import SamedealPlayer, Tally
from bench.load.servers import for_each
from bench.load.wire import connect
from bench.past_year import REGULAR
from bench.survey.visit import RUNS, Ask, Visit
from samedeal_engine.actions import Action, Undo
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.moves import legal_moves
from samedeal_engine.rules import GAMES
from samedeal_engine.solitaire import Solitaire
from samedeal_engine.solver.proof import prove
from samedeal_server.db.database import Database
from samedeal_server.db.tables.races import deals, races
from samedeal_server.race.config import MAX_MOVES, MAX_SEATS

_FREECELL: Final = GAMES["freecell"]


class _Seat(SamedealPlayer):
    def __init__(self, visit: Visit, code: str, player: str) -> None:
        super().__init__(Tally(), [], code, visit.tokens[player])
        self._port, self._frame = visit.server.port, asyncio.Event()
        self._is_finished = False

    def on_frame(self, frame: bytes) -> None:
        super().on_frame(frame)
        self._is_finished |= b'"status":"finished"' in frame
        self._frame.set()

    async def sit(self) -> None:
        await self.enter(self._port)
        await self.has_board.wait()

    async def play(self, actions: Sequence[Action]) -> None:
        self.line = templates(list(actions))
        for _ in actions:
            self.move(0)
        while self.unanswered:
            await self._next_frame()
        if self.tally.refusals:
            raise RuntimeError(f"a move in {self.code} was refused")

    async def finish(self) -> None:
        """Resigns if still playing, and waits for the end of the race."""
        self.socket.send(b'{"type":"resign"}')
        while not self._is_finished:
            await self._next_frame()
        self.socket.abort()

    async def _next_frame(self) -> None:
        self._frame.clear()
        await self._frame.wait()


async def play(visit: Visit) -> None:
    for part in (_practice, _long_game, _full_race, _attempts, _quick_match, _knockout, _feeds):
        await part(visit)


async def _new_race(visit: Visit, name: str, host: str, seats: int, deal: object) -> str:
    body = {"game": "freecell", "seats": seats, "deal": deal}
    await visit.ask([Ask(host, "POST /api/races", body, name)])
    visit.kept[name] = visit[name].code
    return str(visit[name])


def _random_moves(visit: Visit, number: int, count: int) -> list[Action]:
    game = Solitaire(_FREECELL, lay_out(_FREECELL, Deal(number=number)))
    actions: list[Action] = []
    for _ in range(count):
        moves: list[Action] = [*legal_moves(_FREECELL, game.board)]
        is_undo = game.can_undo and (not moves or visit.random.random() < 0.4)
        actions.append(Undo() if is_undo else visit.random.choice(moves))
        game.apply(actions[-1])
    return actions


def _win(visit: Visit, code: str) -> Sequence[Action]:
    """Solves a race's sealed deal, whose seed it reads from the database."""
    query = select(deals.c.seed).join_from(races, deals).where(races.c.code == code)
    with closing(Database(visit.server.database)) as db, db.transaction(writes=False) as connection:
        proven = prove(_FREECELL, connection.execute(query).scalar_one())
    assert proven is not None
    return proven.line


async def _practice(visit: Visit) -> None:
    seat = _Seat(visit, await _new_race(visit, "won", "regular", 1, None), REGULAR)
    async with visit.watch.timing("socket: connect to practice, until the cards"):
        await seat.sit()
    line = _win(visit, seat.code)
    async with visit.watch.timing("socket: the regular's whole win, sent at once"):
        await seat.play(line)
        await seat.finish()
    for _ in range(RUNS):
        code = await _new_race(visit, "practice", "rival", 1, {"number": visit["number"]})
        await (seat := _Seat(visit, code, visit["rival"])).sit()
        await visit.ask([Ask("rival", "POST /api/races/{practice}/hint")])
        async with visit.watch.timing("socket: resign from practice"):
            await seat.finish()


async def _long_game(visit: Visit) -> None:
    number = visit["number"]
    seat = _Seat(visit, await _new_race(visit, "long", "regular", 1, {"number": number}), REGULAR)
    actions = _random_moves(visit, number, MAX_MOVES - 1)
    await seat.sit()
    async with visit.watch.timing(f"socket: {len(actions):,} actions, sent at once"):
        await seat.play(actions)
    await seat.finish()


async def _full_race(visit: Visit) -> None:
    number = visit["number"]
    code = await _new_race(visit, "full", "crowd[0]", MAX_SEATS, {"number": number})
    seats = [_Seat(visit, code, player) for player in visit.crowd[:MAX_SEATS]]
    lines = {seat: _random_moves(visit, number, 100) for seat in seats}
    async with visit.watch.timing("socket: 100 join a race, until all have cards"):
        await for_each(seats, _Seat.sit)
    async with visit.watch.timing("socket: 100 each send 100 actions at once"):
        await for_each(seats, lambda seat: seat.play(lines[seat]))
    async with visit.watch.timing("socket: 100 resign, until all have the standings"):
        await for_each(seats, _Seat.finish)


async def _attempts(visit: Visit) -> None:
    await (seat := _Seat(visit, visit["attempt"].code, visit.crowd[4])).sit()
    async with visit.watch.timing("socket: resign from a club's event"):
        await seat.finish()
    for _ in range(RUNS):
        await visit.ask([Ask(None, "POST /api/players", {"name": "Newcomer"}, "newcomer")])
        await visit.ask([Ask("newcomer.id", "POST /api/daily/freecell", keep="daily")])
        seat = _Seat(visit, visit["daily"].code, visit["newcomer"].id)
        async with visit.watch.timing("socket: connect to the daily, until the cards"):
            await seat.sit()
        async with visit.watch.timing("socket: resign from the daily, onto its board"):
            await seat.finish()


async def _hear(visit: Visit, path: str, who: str | None, word: str, say: object = None) -> bytes:
    """Connects, and returns the first frame that holds the word."""
    frames = asyncio.Queue[bytes]()
    token = visit.token(who) if who else None
    socket = await connect(visit.server.port, visit.socket(path), frames.put_nowait, token)
    if say:
        socket.send(msgspec.json.encode(say))
    while word and word.encode() not in (frame := await frames.get()):
        pass
    socket.abort()
    return frame if word else b""


async def _quick_match(visit: Visit) -> None:
    for pair in (visit.crowd[n : n + 2] for n in range(500, 500 + 2 * RUNS, 2)):
        visit.kept["pair"] = pair
        async with visit.watch.timing("socket: two join the queue, until they are matched"):
            frames = await for_each(
                ["pair[0]", "pair[1]"], lambda who: _hear(visit, "/ws/queue/freecell", who, "code")
            )
        seats = [_Seat(visit, msgspec.json.decode(frames[0])["code"], player) for player in pair]
        await for_each(seats, _Seat.sit)
        async with visit.watch.timing("socket: both resign from a quick match"):
            await for_each(seats, _Seat.finish)


async def _knockout(visit: Visit) -> None:
    await visit.ask([Ask("regular", "POST /api/tournaments/{cup.id}/start")])
    async with visit.watch.timing("socket: 256 check in to a knockout, until all have cards"):
        ties = await _first_ties(visit)
        seats = [_Seat(visit, tie["races"][0]["code"], p) for tie in ties for p in tie["players"]]
        await for_each(seats, _Seat.sit, len(seats))
    visit.kept |= {"tie": seats[0].code, "tie_winner": ties[0]["players"][0]}
    await seats[0].play(_win(visit, seats[0].code))
    async with visit.watch.timing("socket: half of a knockout's first round ends at once"):
        await for_each(seats[: len(seats) // 2], _Seat.finish, len(seats))
    visit.server.players[:0] = seats


async def _first_ties(visit: Visit) -> list[dict[str, Any]]:
    """Waits until each has its race."""
    while True:
        cup = await visit.server.get(visit.fill("/api/tournaments/{cup.id}"), dict[str, Any])
        ties: list[dict[str, Any]] = cup["schedule"][0]["ties"]
        if all(tie["races"] for tie in ties):
            return ties
        await asyncio.sleep(0.1)


async def _feeds(visit: Visit) -> None:
    for path, who, word, say in [
        ("/ws/{full}", None, "snapshot", None),
        ("/ws/{code}", None, "snapshot", None),
        ("/ws/me", "regular", "", None),
        ("/ws/lobby", None, "lobby", None),
        ("/ws/tournaments/{cup.id}", None, "changed", None),
        ("/ws/overlay", None, '"type":"race"', {"type": "watch", "key": visit["secret"].key}),
    ] * RUNS:
        async with visit.watch.timing(f"socket {path}"):
            await _hear(visit, path, who, word, say)
