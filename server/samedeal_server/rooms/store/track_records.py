"""Reads a player's track record in a game: how fast they have won, on several days, and ranked."""

from datetime import UTC, date, datetime, time
from typing import Final

from msgspec import Struct
from sqlalchemy import Connection, bindparam, select

from samedeal_engine.rules import GAMES
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import deals, races, results
from samedeal_server.race.fair_play import par_line_ms, slowest_supporting_ms, track_record
from samedeal_server.race.standings import rank_key

_FASTEST_WINS: Final = (
    select(results.c.ended_at, results.c.time_ms, deals.c.line)
    .select_from(results)
    .join(players, players.c.id == results.c.player_id)
    .join(races, races.c.id == results.c.race_id)
    .join(deals, deals.c.id == races.c.deal_id)
    .where(results.c.player_id == bindparam("player"), results.c.game == bindparam("game"))
    .where(results.c.state == "won", results.c.rank_key < bindparam("slowest"))
    .where(results.c.ranked, results.c.held_code.is_(None), players.c.banned_at.is_(None))
    .where(results.c.ended_at < bindparam("today"))
    .order_by(results.c.rank_key)
    .limit(200)
)
_MAX_WINS_OF_A_DAY: Final = 3
_MAX_DAYS: Final = 10


class Contender(Struct, frozen=True):
    player_id: str
    game: str
    now: datetime


def track_records(connection: Connection, contenders: list[Contender]) -> list[float | None]:
    return [_track_record(connection, contender) for contender in contenders]


def _track_record(connection: Connection, contender: Contender) -> float | None:
    """Today's wins do not count, so each lowering of the line takes several more days."""
    rules = GAMES[contender.game]
    slowest = rank_key(won=True, score=0, score_ms=slowest_supporting_ms(rules), moves=0)
    today = datetime.combine(contender.now.astimezone(UTC).date(), time(), UTC)
    values = {"player": contender.player_id, "game": rules.id, "slowest": slowest, "today": today}
    paces: dict[date, list[float]] = {}
    for ended_at, time_ms, line in connection.execute(_FASTEST_WINS, values).all():
        if ended_at.date() not in paces and len(paces) == _MAX_DAYS:
            break
        of_day = paces.setdefault(ended_at.date(), [])
        if len(of_day) < _MAX_WINS_OF_A_DAY:
            of_day.append(time_ms / par_line_ms(rules, line))
    return track_record(map(min, paces.values()))
