"""Reads one player's past: results, totals per game and the score against another player.

Each list and count leaves out the races that its viewer may not see.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from typing import Any, Final

from msgspec import Struct
from sqlalchemy import (
    Connection,
    Row,
    String,
    bindparam,
    case,
    func,
    select,
    text,
    union,
    union_all,
)

from samedeal_engine.deals import Deal
from samedeal_engine.rules import GAMES
from samedeal_server.db.reads import PreparedRead, one_of
from samedeal_server.db.snapshot import hold_snapshot
from samedeal_server.db.tables.players import PLAYER_COLUMNS, players
from samedeal_server.db.tables.races import challenges, deals, races, results, seats
from samedeal_server.features.daily.current_queries import current_dailies
from samedeal_server.race.bot_accounts import shows_figures
from samedeal_server.race.ghosts import ghost_seat
from samedeal_server.race.kinds import RaceKind
from samedeal_server.race.seat import Player
from samedeal_server.race.standings import SeatKind, Standing
from samedeal_server.rooms.store.races import deal_of, is_sealed
from samedeal_server.rooms.store.results import stored_standing
from samedeal_server.rooms.store.visibility import hidden_races

BEST_TIMES: Final = 5
MAX_OPPONENTS: Final = 3

_PLAYER: Final = bindparam("player", type_=String)
_rival: Final = results.alias()
_IS_WON: Final = results.c.state == "won"
# A winner's place is known before the race is finished, which is when places are stored.
_WINNERS_PLACE: Final = (
    select(func.count() + 1)
    .where(_rival.c.race_id == results.c.race_id, _rival.c.rank_key < results.c.rank_key)
    .scalar_subquery()
)
_SEATS_TAKEN: Final = select(func.count()).where(seats.c.race_id == results.c.race_id)
_RESULTS: Final = PreparedRead(
    select(
        results,
        *races.c["code", "kind", "sealed", "hinted", "branched"],
        *races.c["chosen_number", "chosen_seed", "chosen_layout"],
        challenges.c.day,
        challenges.c.state.label("challenge_state"),
        deals.c.seed,
        players.c.name.label("ghost_name"),
        _SEATS_TAKEN.scalar_subquery().label("players"),
        func.coalesce(results.c.place, case((_IS_WON, _WINNERS_PLACE))).label("known_place"),
    )
    .join(races, races.c.id == results.c.race_id)
    .outerjoin(challenges, challenges.c.id == results.c.challenge_id)
    .outerjoin(deals, deals.c.id == races.c.deal_id)
    .outerjoin(players, players.c.id == races.c.ghost_of)
    .where(one_of(results.c.id, "ids"))
)
_ORDER_IN_RACE: Final = func.row_number().over(
    partition_by=seats.c.race_id, order_by=(results.c.rank_key.nulls_last(), seats.c.number)
)
_SEATED: Final = select(
    seats.c.race_id, seats.c.player_id, _ORDER_IN_RACE.label("position")
).outerjoin(results, (results.c.race_id == seats.c.race_id) & (results.c.seat == seats.c.number))
_others: Final = _SEATED.where(
    one_of(seats.c.race_id, "races"), seats.c.player_id != _PLAYER
).subquery()
_OPPONENTS: Final = PreparedRead(
    select(_others.c.race_id, *PLAYER_COLUMNS)
    .join(players, players.c.id == _others.c.player_id)
    .where(_others.c.position <= MAX_OPPONENTS)
    .order_by(_others.c.position)
)

_HIDDEN: Final = hidden_races(_PLAYER, bindparam("viewer", type_=String))
_VISIBLE: Final = select(results.c.id).where(
    results.c.player_id == _PLAYER, results.c.race_id.not_in(_HIDDEN)
)
_NEWEST: Final = _VISIBLE.order_by(results.c.id.desc()).limit(bindparam("limit"))
_BEST_FIRST: Final = (
    _VISIBLE.add_columns(results.c.game, results.c.rank_key)
    .where(_IS_WON, results.c.ranked, results.c.held_code.is_(None))
    .order_by(results.c.rank_key)  # With the id too, PostgreSQL would sort all of the wins.
    .limit(BEST_TIMES)
)
_FASTEST: Final = PreparedRead(
    union_all(
        *(select(_BEST_FIRST.where(results.c.game == game).subquery()) for game in GAMES)
    ).order_by("rank_key", "id")
)
_SUMS: Final = select(
    results.c.game, func.count().label("played"), func.count().filter(_IS_WON).label("won")
).group_by(results.c.game)
_OWN_SUMS: Final = PreparedRead(_SUMS.where(results.c.player_id == _PLAYER))
_BRANCHED: Final = select(races.c.id).where(races.c.host_id == _PLAYER, text("branched"))
_UNCOUNTED_SUMS: Final = PreparedRead(
    _SUMS.where(
        results.c.race_id.in_(union(_HIDDEN, _BRANCHED)),
        results.c.player_id.concat("") == _PLAYER,  # Keeps the planner on the few races.
    )
)

# This groups rather than joins, because PostgreSQL plans the join for players with a handful of
# results.
_LEAD: Final = case((results.c.player_id == _PLAYER, -results.c.place), else_=results.c.place)
_shared: Final = (
    select(func.sum(_LEAD).label("lead"))
    .where(results.c.player_id.in_((_PLAYER, bindparam("other"))), results.c.challenge_id.is_(None))
    .where(results.c.race_id.not_in(_HIDDEN))
    .group_by(results.c.race_id)
    .having(func.count(results.c.place) == 2)  # Places are null until the race is finished.
    .subquery()
)
_SCORE: Final = PreparedRead(
    select(
        func.count().filter(_shared.c.lead > 0).label("wins"),
        func.count().filter(_shared.c.lead < 0).label("losses"),
        func.count().filter(_shared.c.lead == 0).label("ties"),
    )
)


class Opponent(Struct):
    player: str
    name: str
    kind: SeatKind = "person"
    ghost_of: str | None = None
    bot_account: bool = False


class Result(Struct):
    code: str
    game: str
    ended_at: datetime
    daily: date | None
    players: int
    ranked: bool
    kind: RaceKind
    deal: Deal | None
    """Is null while the deal is sealed."""
    hinted: bool
    branched: bool
    """The game began at a position of another, and counts in no statistic."""
    opponents: list[Opponent]
    """Holds at most three opponents, the best placed first."""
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
    connection: Connection,
    player: Player,
    viewer: str | None,
    game: str | None,
    before: int | None,
    limit: int,
) -> History:
    newest, asked = _NEWEST, {"player": player.id, "viewer": viewer, "limit": limit + 1}
    if game:
        newest = newest.where(results.c.game == game)
    if before is not None:
        newest = newest.where(results.c.id < before)
    ids = connection.scalars(newest, asked).all()
    found = _results(connection, player, ids[:limit])
    return History([found[id_] for id_ in ids[:limit]], ids[limit - 1] if ids[limit:] else None)


def stats(connection: Connection, player: Player, viewer: str | None, now: datetime) -> Stats:
    """Returns the player's statistics in every game, played or not."""
    hold_snapshot(connection)
    asked = {"player": player.id, "viewer": viewer}
    counts = _counts(connection, asked) if shows_figures(player, viewer) else {}
    best = _FASTEST.run(connection, asked).all() if counts else []
    [dailies] = current_dailies(connection, [player.id], now)
    found = _results(connection, player, (row.id for row in best))

    def of_game(game: str) -> GameStats:
        if game not in counts:
            return GameStats(game, 0, 0, 0, [])
        played, won = counts[game]
        fastest = [found[row.id] for row in best if row.game == game]
        return GameStats(game, played, won, dailies.streak(game), fastest)

    return Stats([of_game(game) for game in GAMES])


def versus(connection: Connection, player: str, other: str, viewer: str | None) -> Versus:
    asked = {"player": player, "other": other, "viewer": viewer}
    return Versus(**_SCORE.run(connection, asked).mappings().one())


def _counts(connection: Connection, asked: dict[str, str | None]) -> dict[str, tuple[int, int]]:
    """Returns the numbers played and won, by game.

    Subtracting the hidden and the branched races from the whole lets an index do the counting.
    """
    counts = {game: (played, won) for game, played, won in _OWN_SUMS.run(connection, asked)}
    for game, played, won in _UNCOUNTED_SUMS.run(connection, asked):
        counts[game] = counts[game][0] - played, counts[game][1] - won
    return counts


def _results(connection: Connection, player: Player, ids: Iterable[int]) -> dict[int, Result]:
    rows = _RESULTS.run(connection, {"ids": list(ids)}).all()
    opponents = _opponents(connection, player, rows)
    return {
        row.id: Result(
            code=row.code,
            game=row.game,
            ended_at=row.ended_at,
            daily=row.day,
            players=row.players,
            ranked=row.ranked,
            kind=row.kind,
            deal=None if is_sealed(row) else deal_of(row),
            hinted=row.hinted,
            branched=row.branched,
            opponents=opponents[row.race_id],
            standing=stored_standing(
                row, player.name, row.known_place, bot_account=player.bot_account
            ),
        )
        for row in rows
    }


def _opponents(
    connection: Connection, player: Player, rows: Sequence[Row[Any]]
) -> defaultdict[int, list[Opponent]]:
    """Returns the opponents by race id, for rows of `_RESULTS`."""
    by_race = defaultdict[int, list[Opponent]](list)
    for row in rows:
        if row.kind == "ghost":
            ghost = ghost_seat(row.ghost_name, b"")
            by_race[row.race_id].append(
                Opponent(ghost.player.id, ghost.player.name, ghost.kind, ghost.ghost_of)
            )
    if shared := [row.race_id for row in rows if row.players > 1]:
        asked = {"races": shared, "player": player.id}
        for race_id, id_, name, bot_account in _OPPONENTS.run(connection, asked).all():
            by_race[race_id].append(Opponent(id_, name, bot_account=bot_account))
    return by_race
