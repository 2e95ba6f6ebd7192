"""Reads a player's own games of one numbered deal."""

from datetime import datetime
from typing import Final

from msgspec import Struct
from sqlalchemy import Connection, func, select

from samedeal_server.db.tables.races import races, results
from samedeal_server.race.seat import Player
from samedeal_server.race.standings import Standing
from samedeal_server.rooms.store.results import stored_standing

MAX_LISTED: Final = 5

_IS_WON: Final = results.c.state == "won"
_TOTALS: Final = (
    func.count().over().label("played"),
    func.count().filter(_IS_WON).over().label("won"),
    func.min(results.c.time_ms).filter(_IS_WON).over().label("best_ms"),
)


class EarlierGame(Struct):
    code: str
    ended_at: datetime
    standing: Standing


class EarlierGames(Struct):
    played: int
    won: int
    best_ms: int | None
    games: list[EarlierGame]
    """Holds the last five, newest first."""


def earlier_games(connection: Connection, player: Player, game: str, number: int) -> EarlierGames:
    rows = connection.execute(
        select(results, races.c.code, *_TOTALS)
        .join(races, races.c.id == results.c.race_id)
        .where(races.c.chosen_number == number, races.c.game == game)
        .where(results.c.player_id == player.id, results.c.moves > 0)
        .order_by(results.c.id.desc())
        .limit(MAX_LISTED)
    ).all()
    if not rows:
        return EarlierGames(0, 0, None, [])
    games = [
        EarlierGame(
            row.code,
            row.ended_at,
            stored_standing(row, player.name, row.place, bot_account=player.bot_account),
        )
        for row in rows
    ]
    return EarlierGames(rows[0].played, rows[0].won, rows[0].best_ms, games)
