"""One survey of a running site: its players, its random inputs, and what its rows have made."""

import json
import random
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace
from typing import Any, Final

from sqlalchemy import Connection, exists, func, select, update

from bench.load.servers import Samedeal
from bench.past_year import DAYS, GRINDER, REGULAR, RIVAL
from bench.survey.stopwatch import Stopwatch
from samedeal_engine.actions import Draw, Move
from samedeal_engine.rules import GAMES
from samedeal_server.db.database import Database
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import races, seats
from samedeal_server.features.players.queries import add_token
from samedeal_server.mounted import ENDPOINTS, ROUTES
from samedeal_server.race.record import pack_entry
from samedeal_server.web.endpoints import Endpoint

RUNS: Final = 5
_CROWD: Final = 600
_KNOWN: Final = {"regular": REGULAR, "rival": RIVAL, "grinder": GRINDER}


@dataclass(frozen=True)
class Ask:
    """A request, in which each `{name}` is filled in by the `Visit`."""

    who: str | None
    request: str
    body: Mapping[str, object] | None = None
    keep: str | None = None
    """Later rows know the answer by this name."""
    each: int = 0
    """It is sent once for each of this many of the crowd, who are then `each`."""

    @property
    def is_read(self) -> bool:
        return self.request.startswith("GET") and not self.keep


def _matches(template: str, path: str) -> bool:
    return re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), path.partition("?")[0]) is not None


def _record_a_move_in_recent_games(connection: Connection) -> None:
    """A game with no actions cannot become a ghost."""
    newest = connection.execute(select(func.max(races.c.id))).scalar_one()
    for game, rules in GAMES.items():
        recent = select(races.c.id).where(races.c.id > newest - 30_000, races.c.game == game)
        record = pack_entry(1000, Move("t1", "c", 1) if rules.cell_piles else Draw(), 0)
        connection.execute(update(seats).where(seats.c.race_id.in_(recent)).values(record=record))


class Visit:
    def __init__(self, server: Samedeal, only: str, seed: int) -> None:
        self.server, self.watch, self.random = server, Stopwatch(server, only), random.Random(seed)
        self.url = f"http://127.0.0.1:{server.port}"
        self.untimed = {f"route {e.method} {e.path}" for e in ENDPOINTS}
        self.untimed |= {f"socket {path}" for routes in ROUTES for path in routes.sockets}
        now, pick = datetime.now(UTC), self.random
        with closing(Database(server.database)) as db, db.transaction(writes=True) as connection:
            others = select(players.c.id, players.c.name).where(
                players.c.id.not_in(_KNOWN.values())
            )
            has_played = exists().where(seats.c.player_id == players.c.id)  # The rest get removed.
            everyone = connection.execute(others.where(has_played).order_by("id")).all()
            codes = connection.scalars(select(races.c.code).filter_by(kind="friendly")).all()
            self.crowd = [player.id for player in pick.sample(everyone, _CROWD)]
            self.tokens = {
                p: add_token(connection, p, now) for p in (*_KNOWN.values(), *self.crowd)
            }
            connection.execute(update(players).filter_by(id=REGULAR).values(moderator_since=now))
            _record_a_move_in_recent_games(connection)
        self.kept: dict[str, Any] = {**_KNOWN, "crowd": self.crowd}
        self.kept["tomorrow"] = (now + timedelta(days=1)).isoformat()
        self._draws: dict[str, Callable[[], object]] = {
            "anyone": lambda: pick.choice(self.crowd[:500]),
            "name": lambda: pick.choice(everyone).name[: pick.randint(1, 8)],
            "code": lambda: pick.choice(codes),
            "game": lambda: pick.choice(list(GAMES)),
            "period": lambda: pick.choice(["week", "month", "all"]),
            "day": lambda: now.date() - timedelta(days=pick.randrange(1, DAYS)),
            "offset": lambda: pick.randrange(len(everyone) // 2),
            "number": lambda: pick.randint(1, 1_000_000),
        }

    def __getitem__(self, name: str) -> Any:
        return self._draws[name]() if name in self._draws else self.kept[name]

    def fill(self, template: Any) -> Any:
        if isinstance(template, dict):
            return {key: self.fill(value) for key, value in template.items()}
        return template.format_map(self) if isinstance(template, str) else template

    def token(self, who: str) -> str:
        return self.tokens[self.fill(f"{{{who}}}")]

    def socket(self, path: str) -> str:
        """Fills in a socket's path, and notes that it is timed."""
        filled = self.fill(path)
        fitting = [s for routes in ROUTES for s in routes.sockets if _matches(s, filled)]
        self.untimed.discard(f"socket {min(fitting, key=lambda path: path.count('{'))}")
        return str(filled)

    async def ask(self, rows: Iterable[Ask]) -> None:
        for row in rows:
            name = f"route {row.request}" + (f", as {row.who}" if row.who else "")
            if self.watch.wants(name) or not row.is_read:
                for player in self.crowd[: row.each or (RUNS if row.is_read else 1)]:
                    self.kept["each"] = player
                    await self._send(name, row)

    async def _send(self, name: str, row: Ask) -> None:
        method, path = self.fill(row.request).split(" ", 1)
        headers = {"Authorization": f"Bearer {self.token(row.who)}"} if row.who else {}
        request = self.server.http.request(method, path, json=self.fill(row.body), headers=headers)
        async with self.watch.timing(name), request as reply:
            content = await reply.read()
        endpoint = _endpoint(method, path)
        if reply.status not in (endpoint.statuses if endpoint else [200]):
            raise RuntimeError(f"{method} {path} answered {reply.status}: {content[:300]!r}")
        if endpoint:
            self.untimed.discard(f"route {method} {endpoint.path}")
        if row.keep:
            answer = json.loads(content, object_hook=lambda fields: SimpleNamespace(**fields))
            self.kept[row.keep] = answer
            if hasattr(answer, "token"):
                self.tokens[answer.id] = answer.token


def _endpoint(method: str, path: str) -> Endpoint | None:
    fitting = [e for e in ENDPOINTS if e.method == method and _matches(e.path, path)]
    return min(fitting, key=lambda endpoint: endpoint.path.count("{"), default=None)
