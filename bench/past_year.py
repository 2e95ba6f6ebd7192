"""A made-up year of play, written straight into the tables for the benchmarks.

Of the results, a tenth are the last day's FreeCell daily, half are the other dailies and the rest
are races of one to four. There is a player for every five results. One in five has claimed a name,
and one in five is on the FreeCell ladder. `REGULAR` has won every daily of every game, raced
`RIVAL` ten times a day, once as a match, follows 500 people and runs `CLUB`, of 500. `GRINDER` has
a twentieth of all results, from practice at FreeCell. Actions are left out.
"""

import random
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from importlib import import_module
from typing import Final

import click
from sqlalchemy import Connection, func, inspect, select

from samedeal_engine.rules import GAMES
from samedeal_server.db.database import Database, StorageError
from samedeal_server.db.schema import migrate
from samedeal_server.db.tables.races import challenges, results
from samedeal_server.features.leaderboards.rules import boards_of
from samedeal_server.features.players.lookalikes import name_keys
from samedeal_server.race.points import points_for_cards, points_for_win
from samedeal_server.race.standings import places, rank_key

DAYS: Final = 365
BIG_GAME: Final = "freecell"
REGULAR: Final = "regular"
RIVAL: Final = "rival"
GRINDER: Final = "grinder"
CLUB: Final = "club"

_COUNTING_MIGRATIONS: Final = ("0021_board_counts_and_runs", "0025_match_players")
_PAR_MS: Final = 300_000
_CIRCLE: Final = 500
_NAMES: Final = ("North", "South", "East", "West", "Clubs", "Hearts", "Spades", "Diamonds")
_COLUMNS: Final = {
    "players": "id name name_key look_key created_at seen_at",
    "accounts": "player_id recovery_hash claimed_at",
    "follows": "player_id other_id",
    "clubs": "id name organiser_id invitation approval created_at",
    "members": "club_id player_id admitted since",
    "ratings": "player_id game mu sigma rating races on_ladder",
    "deals": "id game seed grade line state",
    "challenges": "id game day deal_id par_ms closes_at state",
    "races": "id code game host_id time_limit challenge_id round status sealed ranked created_at "
    "kind deal_id first_to",
    "series": "id host_id finished_rounds winner_id won_at",
    "seats": "race_id number player_id record",
    "results": "race_id seat player_id game challenge_id state score moves time_ms rank_key place "
    "points ranked held_code ended_at",
    "totals": "game period start player_id points played won",
}


def filled(url: str, size: int, today: date | None = None) -> date:
    """Fills an empty database with about `size` results, or upgrades one that was filled before.

    Returns the year's last day. For a new year that is `today`, or else the real day.
    """
    database = Database(url)
    try:
        last_day = _last_day(database, size)
        migrate(database)
        if last_day is None:
            click.echo(f"Filling {database}, which takes a few minutes for a million", err=True)
            last_day = today or datetime.now(UTC).date()
            with database.transaction(writes=True) as connection:
                _PastYear(size, last_day).store(connection)
                for name in _COUNTING_MIGRATIONS:
                    import_module(f"samedeal_server.migrations.versions.{name}").recount(connection)
            if not database.is_sqlite:
                vacuum(database)
        return last_day
    finally:
        database.close()


def _last_day(database: Database, size: int) -> date | None:
    """Returns None if there are no results, and refuses any but this year's."""
    with database.transaction(writes=False) as connection:
        if not inspect(connection).has_table(results.name):
            return None
        stored = connection.execute(select(func.count()).select_from(results)).scalar_one()
        won = select(func.max(challenges.c.day)).join(results).where(results.c.player_id == REGULAR)
        last_day: date | None = connection.scalar(won)
    if stored and (last_day is None or not 0.9 < stored / size < 1.2):
        raise StorageError(f"{database} holds other data; the benchmark needs an empty database")
    return last_day


def vacuum(database: Database) -> None:
    """Does what autovacuum does after each thousand results."""
    with database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.exec_driver_sql("VACUUM ANALYZE")


class _PastYear:
    def __init__(self, size: int, today: date) -> None:
        self._results, self._today = size, today
        self._random = random.Random(1)
        self._crowd = [f"{self._random.getrandbits(64):016x}" for _ in range(size // 5)]
        self._rows: defaultdict[str, list[tuple[object, ...]]] = defaultdict(list)
        self._totals: defaultdict[tuple[str, ...], list[int]] = defaultdict(lambda: [0, 0, 0])
        self._races = self._challenges = 0

    def store(self, connection: Connection) -> None:
        self._add_players()
        for days_ago in reversed(range(DAYS)):
            self._play_day(self._today - timedelta(days=days_ago))
        self._rows["totals"] = [(*key, *sums) for key, sums in self._totals.items()]
        for table, columns in _COLUMNS.items():
            _load(connection, table, columns.split(), self._rows.pop(table))
        if connection.dialect.name == "postgresql":
            for table in ("deals", "challenges", "races"):
                connection.exec_driver_sql(f"SELECT setval('{table}_id_seq', max(id)) FROM {table}")

    def _add_players(self) -> None:
        pick, rows = self._random, self._rows
        joined = f"{self._today - timedelta(days=DAYS)} 00:00:00"
        for number, id_ in enumerate((REGULAR, RIVAL, GRINDER, *self._crowd)):
            name = f"{pick.choice(_NAMES)} {number}"
            keys = name_keys(name)
            rows["players"].append((id_, name, *keys, joined, joined))
            if number % 5 == 0:
                rows["accounts"].append((id_, "", joined))
            if id_ == REGULAR or pick.random() < 0.2:
                rating = round(pick.gauss(1500, 200))
                rows["ratings"].append((id_, BIG_GAME, 25.0, 2.0, rating, 10, True))
        rows["follows"] = [(REGULAR, id_) for id_ in pick.sample(self._crowd, _CIRCLE)]
        rows["clubs"] = [(CLUB, "Club", REGULAR, "CLUB", False, joined)]
        in_club = (REGULAR, *pick.sample(self._crowd, _CIRCLE - 1))
        rows["members"] = [(CLUB, id_, True, joined) for id_ in in_club]

    def _play_day(self, day: date) -> None:
        pick, is_today = self._random, day == self._today
        for game in GAMES:
            size = self._results // DAYS // (4 if game == BIG_GAME else 20)
            if is_today and game == BIG_GAME:
                size = self._results // 10
            self._challenges = id_ = self._challenges + 1
            deal_state, state = ("sealed", "open") if is_today else ("open", "archived")
            closes_at = f"{day + timedelta(days=1)} 00:00:00"
            self._rows["deals"].append((id_, game, f"{id_:032x}", "easy", b"", deal_state))
            self._rows["challenges"].append((id_, game, str(day), id_, _PAR_MS, closes_at, state))
            for player in (REGULAR, *pick.sample(self._crowd, size)):
                self._play_race(game, day, [player], id_)
        for first_to in (1, *[None] * 9):
            self._play_race(pick.choice(list(GAMES)), day, [REGULAR, RIVAL], first_to=first_to)
        for _ in range(self._results // DAYS // 20):
            self._play_race(BIG_GAME, day, [GRINDER])
        for _ in range(self._results // DAYS * 7 // 50):
            players = pick.sample(self._crowd, pick.randint(1, 4))
            self._play_race(pick.choice(list(GAMES)), day, players)

    def _play_race(
        self,
        game: str,
        day: date,
        players: list[str],
        challenge: int | None = None,
        first_to: int | None = None,
    ) -> None:
        """Of the crowd's games, 60% are won, 5% are forfeits, which all tie, and 1% are held."""
        self._races = race = self._races + 1
        at, cards, pick = f"{day} 12:00:00", GAMES[game].cards, self._random
        config = (race, f"R{race:07}", game, players[0], 7200, challenge, 1)
        kind = "daily" if challenge else "friendly" if players[1:] else "practice"
        deal = challenge or race % self._challenges + 1
        self._rows["races"].append((*config, "finished", False, True, at, kind, deal, first_to))
        luck = [0.5 if player == REGULAR else pick.random() for player in players]
        games = [
            (cards if roll < 0.6 else pick.randrange(cards), pick.randint(60_000, 900_000), 120)
            if roll < 0.95
            else (0, 0, 0)
            for roll in luck
        ]
        keys = [rank_key(won=s == cards, score=s, score_ms=ms, moves=n) for s, ms, n in games]
        if first_to:
            self._rows["series"].append((race, players[0], 1, players[keys.index(min(keys))], at))
        for seat, (player, place) in enumerate(zip(players, places(keys), strict=True)):
            score, ms, moves = games[seat]
            won, held, points = score == cards, "struck" if luck[seat] < 0.01 else None, None
            if challenge:
                points = points_for_win(ms, _PAR_MS) if won else points_for_cards(score, cards)
                for name, period, start in () if held else boards_of(game, day):
                    sums = self._totals[name, period, str(start), player]
                    sums[:] = sums[0] + points, sums[1] + 1, sums[2] + won
            outcome = ("won" if won else "resigned", score, moves, ms or None, keys[seat], place)
            self._rows["seats"].append((race, seat, player, b""))
            self._rows["results"].append(
                (race, seat, player, game, challenge, *outcome, points, True, held, at)
            )


def _load(
    connection: Connection, table: str, columns: list[str], rows: Iterable[tuple[object, ...]]
) -> None:
    """By each driver's own bulk call, which takes a fraction of SQLAlchemy's time."""
    driver, names = connection.connection.driver_connection, ", ".join(columns)
    assert driver is not None
    if connection.dialect.name == "sqlite":
        driver.execute("PRAGMA cache_size = -1000000")
        marks = ", ".join("?" * len(columns))
        driver.executemany(f"INSERT INTO {table} ({names}) VALUES ({marks})", rows)
    else:
        with driver.cursor().copy(f"COPY {table} ({names}) FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
