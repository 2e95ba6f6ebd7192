"""A made-up year of play, written straight into the tables for `bench.leaderboards`.

Of the results, a tenth are today's FreeCell daily, half are the other dailies and the rest are
races of one to four. There is a player for every five results. `REGULAR` has won every daily of
every game, and raced `RIVAL` ten times a day. Actions are left out, as no query reads them.
"""

import random
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from typing import Final

from sqlalchemy import Connection

from samedeal_engine.rules import GAMES
from samedeal_server.features.leaderboards.rules import boards_of
from samedeal_server.race.points import points_for_cards, points_for_win
from samedeal_server.race.standings import places, rank_key

NOW: Final = datetime(2031, 3, 30, 23, tzinfo=UTC)
DAYS: Final = 365
BIG_GAME: Final = "freecell"
REGULAR: Final = "regular"
RIVAL: Final = "rival"

_PAR_MS: Final = 300_000
_COLUMNS: Final = {
    "players": "id name created_at seen_at",
    "deals": "id game seed grade line state",
    "challenges": "id game day deal_id par_ms closes_at state",
    "races": "id code game host_id time_limit challenge_id round status sealed ranked created_at "
    "kind deal_id",
    "seats": "race_id number player_id record",
    "results": "race_id seat player_id game challenge_id state score moves time_ms rank_key place "
    "points ranked held_code ended_at",
    "totals": "game period start player_id points played won",
}
_ADD_TOTALS: Final = """
    INSERT INTO totals SELECT * FROM new_totals WHERE true
    ON CONFLICT (game, period, start, player_id) DO UPDATE SET points = totals.points +
    excluded.points, played = totals.played + excluded.played, won = totals.won + excluded.won"""


class PastYear:
    def __init__(self, results: int) -> None:
        self._results = results
        self._random = random.Random(1)
        self._crowd = [f"{self._random.getrandbits(64):016x}" for _ in range(results // 5)]
        self._rows: defaultdict[str, list[tuple[object, ...]]] = defaultdict(list)
        self._totals: defaultdict[tuple[str, ...], list[int]] = defaultdict(lambda: [0, 0, 0])
        self._races = self._challenges = 0

    def store_earlier_days(self, connection: Connection) -> None:
        joined = "2030-01-01 00:00:00"
        everyone = (REGULAR, RIVAL, *self._crowd)
        self._rows["players"] = [(id_, f"Guest {id_[:6]}", joined, joined) for id_ in everyone]
        for days_ago in range(DAYS - 1, 0, -1):
            self._play_day(NOW.date() - timedelta(days=days_ago))
        self._store(connection)

    def store_today(self, connection: Connection) -> None:
        self._play_day(NOW.date())
        self._store(connection)

    def _play_day(self, day: date) -> None:
        pick, is_today = self._random, day == NOW.date()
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
        for _ in range(10):
            self._play_race(pick.choice(list(GAMES)), day, [REGULAR, RIVAL])
        for _ in range(self._results // DAYS * 4 // 25):
            players = pick.sample(self._crowd, pick.randint(1, 4))
            self._play_race(pick.choice(list(GAMES)), day, players)

    def _play_race(
        self, game: str, day: date, players: list[str], challenge: int | None = None
    ) -> None:
        """Of the crowd's games, 60% are won, 5% are forfeits, which all tie, and 1% are held."""
        self._races = race = self._races + 1
        at, cards, pick = f"{day} 12:00:00", GAMES[game].cards, self._random
        config = (race, f"R{race}", game, players[0], 7200, challenge, 1)
        kind = "daily" if challenge else "friendly" if players[1:] else "practice"
        deal = challenge or race % self._challenges + 1
        self._rows["races"].append((*config, "finished", False, True, at, kind, deal))
        luck = [0.5 if player == REGULAR else pick.random() for player in players]
        games = [
            (cards if roll < 0.6 else pick.randrange(cards), pick.randint(60_000, 900_000), 120)
            if roll < 0.95
            else (0, 0, 0)
            for roll in luck
        ]
        keys = [rank_key(won=s == cards, score=s, score_ms=ms, moves=n) for s, ms, n in games]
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

    def _store(self, connection: Connection) -> None:
        for table, columns in _COLUMNS.items():
            _load(connection, table, columns.split(), self._rows.pop(table, []))
        connection.exec_driver_sql("CREATE TEMP TABLE new_totals AS SELECT * FROM totals LIMIT 0")
        sums = ((*key, *sums) for key, sums in self._totals.items())
        _load(connection, "new_totals", _COLUMNS["totals"].split(), sums)
        connection.exec_driver_sql(_ADD_TOTALS)
        connection.exec_driver_sql("DROP TABLE new_totals")
        self._totals.clear()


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
