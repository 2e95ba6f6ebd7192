"""Reads the running score of a series, and the deals that must not be practised yet."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct
from sqlalchemy import Connection, Row, select

from samedeal_server.common.errors import ApiError
from samedeal_server.db.snapshot import hold_snapshot
from samedeal_server.db.tables.players import PLAYER_COLUMNS, players
from samedeal_server.db.tables.races import (
    challenges,
    deals,
    races,
    results,
    rosters,
    seats,
    series,
)
from samedeal_server.race.config import MAX_FIRST_TO
from samedeal_server.race.race import Race
from samedeal_server.race.standings import FORFEIT, places


class SeriesEntry(Struct):
    player: str
    name: str
    place: int
    points: int
    """A player gets one point for each player placed below them, in each race."""
    wins: int
    races: int
    removed: bool
    bot_account: bool


class Round(Struct):
    code: str
    round: int


class SeriesTable(Struct):
    rounds: int
    latest: str
    entries: list[SeriesEntry]
    host: str
    playing: list[Round]
    """Holds the rounds that have started and are not in `entries` yet."""
    winner: str | None
    """Holds the id of the player who has won the match."""


def series_table(connection: Connection, race: Race) -> SeriesTable:
    """Returns the table of the race's series. One that can have no rematch is a series of one."""
    hold_snapshot(connection)
    series_id, is_match = race.config.series or race.id, race.config.first_to is not None
    in_series = (races.c.id == series_id) | (races.c.series_id == series_id)
    rounds = connection.execute(
        select(races.c.code, races.c.round, races.c.status, races.c.host_id)
        .where(in_series)
        .order_by(races.c.round)
    ).all()
    if not rounds:
        raise ApiError("not_found", "this race's lobby has expired")
    out = select(rosters.c.player_id).filter_by(series_id=series_id, removed=True)
    removed = set(connection.scalars(out))
    rows = connection.execute(
        select(races.c.round, results.c.place, results.c.rank_key, *PLAYER_COLUMNS)
        .select_from(races)
        .join(results, results.c.race_id == races.c.id)
        .join(players, players.c.id == results.c.player_id)
        .where(in_series, races.c.status == "finished")
        .order_by(races.c.round, results.c.seat)
    ).all()

    places_in_round: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for row in rows:
        places_in_round[row.round][row.place] += 1
    entries: dict[str, SeriesEntry] = {}
    for row in rows:
        blank = SeriesEntry(row.id, row.name, 0, 0, 0, 0, row.id in removed, row.bot_account)
        entry = entries.setdefault(row.id, blank)
        field = places_in_round[row.round]
        entry.points += field.total() - (row.place - 1) - field[row.place]
        is_tie = is_match and field[1] > 1
        entry.wins += row.place == 1 and row.rank_key != FORFEIT and not is_tie
        entry.races += 1

    winner = connection.scalar(select(series.c.winner_id).filter_by(id=series_id))

    def rank_key(entry: SeriesEntry) -> int:
        if entry.player == winner:
            return -MAX_FIRST_TO - 1  # A win by forfeit may come with fewer wins.
        return -entry.wins if is_match else -entry.points

    ordered = sorted(entries.values(), key=rank_key)
    for entry, place in zip(ordered, places([rank_key(entry) for entry in ordered]), strict=True):
        entry.place = place
    playing = [Round(row.code, row.round) for row in rounds if row.status == "started"]
    host = "" if race.config.tournament else rounds[-1].host_id
    return SeriesTable(len(places_in_round), rounds[-1].code, ordered, host, playing, winner)


def sealed_deals(
    connection: Connection, games: list[str], player_id: str
) -> Sequence[Row[str, str]]:
    """Returns the game and seed of each sealed challenge, and of the player's races in play."""
    sealed = select(challenges.c.deal_id).where(challenges.c.state.in_(("open", "closed")))
    in_play = (
        select(races.c.deal_id)
        .join(seats)
        .where(races.c.status != "finished", races.c.sealed)
        .where(races.c.kind != "practice", seats.c.player_id == player_id)
    )
    secret = select(deals.c.game, deals.c.seed).where(deals.c.id.in_(sealed.union(in_play)))
    return connection.execute(secret.where(deals.c.game.in_(games))).all()
