"""The running score of a race and its rematches."""

from collections import Counter, defaultdict

from msgspec import Struct
from sqlalchemy import Connection, select

from samedeal_server.race.standings import FORFEIT, places
from samedeal_server.storage.tables import players, races, results


class SeriesEntry(Struct):
    player: str
    name: str
    place: int
    points: int
    """One for each player placed below, in each race."""
    wins: int
    races: int


class Series(Struct):
    rounds: int
    latest: str
    entries: list[SeriesEntry]


def series_score(connection: Connection, first_race_id: int) -> Series:
    in_series = (races.c.id == first_race_id) | (races.c.series_id == first_race_id)
    latest = select(races.c.code).where(in_series).order_by(races.c.round.desc()).limit(1)
    rows = connection.execute(
        select(races.c.round, results.c.place, results.c.rank_key, players.c.id, players.c.name)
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
        entry = entries.setdefault(row.id, SeriesEntry(row.id, row.name, 0, 0, 0, 0))
        field = places_in_round[row.round]
        entry.points += field.total() - (row.place - 1) - field[row.place]
        entry.wins += row.place == 1 and row.rank_key != FORFEIT
        entry.races += 1

    ordered = sorted(entries.values(), key=lambda entry: -entry.points)
    for entry, place in zip(ordered, places([-entry.points for entry in ordered]), strict=True):
        entry.place = place
    return Series(len(places_in_round), connection.execute(latest).scalar_one(), ordered)
