"""One player's past: results, sums per game and the score against another player."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Final

from msgspec import Struct
from sqlalchemy import Connection, case, func, select

from samedeal_server.game.rules import GAMES
from samedeal_server.race.players import Player
from samedeal_server.race.standings import Standing
from samedeal_server.storage.challenges import current_day
from samedeal_server.storage.leaderboards import stored_standing
from samedeal_server.storage.snapshot import hold_snapshot
from samedeal_server.storage.streaks import streak
from samedeal_server.storage.tables import challenges, races, results, seats

BEST_TIMES: Final = 5

_rival: Final = results.alias()
_IS_WON: Final = results.c.state == "won"
# A winner's place is known before the race is finished, which is when places are stored.
_WINNERS_PLACE: Final = (
    select(func.count() + 1)
    .where(_rival.c.race_id == results.c.race_id, _rival.c.rank_key < results.c.rank_key)
    .scalar_subquery()
)
_SEATS_TAKEN: Final = select(func.count()).where(seats.c.race_id == results.c.race_id)
_RESULTS: Final = (
    select(
        results,
        races.c.code,
        challenges.c.day,
        _SEATS_TAKEN.scalar_subquery().label("players"),
        func.coalesce(results.c.place, case((_IS_WON, _WINNERS_PLACE))).label("known_place"),
    )
    .join(races, races.c.id == results.c.race_id)
    .outerjoin(challenges, challenges.c.id == results.c.challenge_id)
)


class Result(Struct):
    code: str
    game: str
    ended_at: datetime
    daily: date | None
    players: int
    ranked: bool
    standing: Standing


class History(Struct):
    results: list[Result]
    next: int | None


class GameStats(Struct):
    game: str
    played: int
    won: int
    streak: int
    best: list[Result]


class Stats(Struct):
    games: list[GameStats]


class Versus(Struct):
    wins: int
    losses: int
    ties: int


def history(
    connection: Connection, player: Player, game: str | None, before: int | None, limit: int
) -> History:
    newest = select(results.c.id).filter_by(player_id=player.id).order_by(results.c.id.desc())
    if game:
        newest = newest.filter_by(game=game)
    if before is not None:
        newest = newest.where(results.c.id < before)
    ids = connection.scalars(newest.limit(limit + 1)).all()
    found = _results(connection, player, ids[:limit])
    return History([found[id_] for id_ in ids[:limit]], ids[limit - 1] if ids[limit:] else None)


def stats(connection: Connection, player: Player, now: datetime) -> Stats:
    """For every game, played or not."""
    hold_snapshot(connection)
    own = results.c.player_id == player.id
    sums = select(results.c.game, func.count(), func.count().filter(_IS_WON)).where(own)
    counts = {game: counts for game, *counts in connection.execute(sums.group_by(results.c.game))}
    fastest = (
        select(results.c.id)
        .where(own, _IS_WON, results.c.ranked, results.c.held.is_(None))
        .order_by(results.c.rank_key, results.c.id)
        .limit(BEST_TIMES)
    )
    best = {game: connection.scalars(fastest.filter_by(game=game)).all() for game in counts}
    found = _results(connection, player, (id_ for ids in best.values() for id_ in ids))

    def of_game(game: str) -> GameStats:
        if game not in counts:
            return GameStats(game, 0, 0, 0, [])
        played, won = counts[game]
        days = streak(connection, player.id, game, current_day(connection, game, now))
        return GameStats(game, played, won, days, [found[id_] for id_ in best[game]])

    return Stats([of_game(game) for game in GAMES])


def versus(connection: Connection, player: str, other: str) -> Versus:
    # Grouped rather than joined: PostgreSQL plans the join for players with a handful of results.
    lead = func.sum(case((results.c.player_id == other, results.c.place), else_=-results.c.place))
    shared = (
        select(lead.label("lead"))
        .where(results.c.player_id.in_((player, other)), results.c.challenge_id.is_(None))
        .group_by(results.c.race_id)
        .having(func.count(results.c.place) == 2)  # places are null until the race is finished
        .subquery()
    )
    outcomes = {"wins": shared.c.lead > 0, "losses": shared.c.lead < 0, "ties": shared.c.lead == 0}
    score = select(*(func.count().filter(ended).label(name) for name, ended in outcomes.items()))
    return Versus(**connection.execute(score).mappings().one())


def _results(connection: Connection, player: Player, ids: Iterable[int]) -> dict[int, Result]:
    return {
        row.id: Result(
            code=row.code,
            game=row.game,
            ended_at=row.ended_at,
            daily=row.day,
            players=row.players,
            ranked=row.ranked,
            standing=stored_standing(row, player.name, row.known_place),
        )
        for row in connection.execute(_RESULTS.where(results.c.id.in_(list(ids))))
    }
