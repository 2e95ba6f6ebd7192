"""Reads the dailies that matter now, with players' attempts, and so their streaks.

The home page asks for all of this. So it takes two statements for any number of players, and they
are built once.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime
from typing import Any, Final

from sqlalchemy import Connection, Date, Row, case, literal, or_, select

from samedeal_engine.rules import GAMES
from samedeal_server.db.reads import PreparedRead, one_of, opaque
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import challenges, races, results
from samedeal_server.features.challenges.queries import first_unclosed_day
from samedeal_server.features.daily.rules import streak_up_to
from samedeal_server.features.daily.streak_queries import Runs, runs_reaching
from samedeal_server.features.leaderboards.count_queries import counts_of
from samedeal_server.features.leaderboards.queries import STANDING_COLUMNS, day_ranking
from samedeal_server.features.leaderboards.rules import OVERALL

_IN_ANY_GAME: Final = challenges.c.game.in_(list(GAMES))
_IS_WANTED: Final = or_(
    challenges.c.state.in_(("open", "closed")) & challenges.c.day.is_not(None),
    _IN_ANY_GAME & challenges.c.day.between(opaque("today", Date), date.max),
    _IN_ANY_GAME & (challenges.c.day == opaque("day", Date)),
)
BOARD_OF_DAILY: Final = day_ranking(
    challenges.c.id, counts_of(challenges.c.game, literal("day"), challenges.c.day)
)
"""Is the board of each daily in a query that reads `challenges`."""

_DAILIES: Final = select(
    *challenges.c["game", "day"], challenges.c.state.label("daily_state")
).where(_IS_WANTED)
_own: Final = results.alias()
# This is a subquery, because for a join PostgreSQL reads all of the player's races first.
_ATTEMPT: Final = (
    select(races.c.id)
    .where(races.c.host_id == players.c.id, races.c.challenge_id == challenges.c.id)
    .correlate(challenges, players)
    .scalar_subquery()
)
_WITH_ATTEMPTS: Final = (
    _DAILIES.add_columns(players.c.id.label("viewer"), *races.c["code", "status"])
    .join_from(challenges, players, one_of(players.c.id, "players"))
    .outerjoin(races, races.c.id == _ATTEMPT)
    .outerjoin(_own, _own.c.race_id == races.c.id)
    .add_columns(*(_own.c[column.name] for column in STANDING_COLUMNS), _own.c.points)
)
_PLAYERS: Final = BOARD_OF_DAILY.size().label("players")
_IS_PLACED: Final = _own.c.id.is_not(None) & _own.c.held_code.is_(None)
_AHEAD: Final = case((_IS_PLACED, BOARD_OF_DAILY.ahead_of(_own.c.rank_key))).label("ahead")
_FOR_NOBODY: Final = PreparedRead(_DAILIES.add_columns(_PLAYERS))
_WITHOUT_PLACES: Final = PreparedRead(_WITH_ATTEMPTS)
_WITH_PLACES: Final = PreparedRead(_WITH_ATTEMPTS.add_columns(_PLAYERS, _AHEAD))


class CurrentDailies:
    """Holds the dailies of today, of days that are not yet archived, and of one further `day`."""

    def __init__(self, utc_day: date, found: Iterable[Row[Any]], runs: Runs) -> None:
        self._runs = runs
        self.rows: dict[str, dict[date, Row[Any]]] = {game: {} for game in GAMES}
        self.today: dict[str, date] = {}
        for row in found:
            self.rows[row.game][row.day] = row
        for game, rows in self.rows.items():
            closed = [day for day, row in rows.items() if row.daily_state != "open"]
            self.today[game] = first_unclosed_day(utc_day, closed)
        self.today[OVERALL] = self.today[next(iter(GAMES))]

    def running(self, game: str) -> dict[date, str]:
        """Returns the codes of the player's attempts that have started and not ended."""
        return {day: row.code for day, row in self.rows[game].items() if row.status == "started"}

    def undecided(self, game: str) -> set[date]:
        """Returns the days that the player can still win. `game` may also be `OVERALL`."""
        if game == OVERALL:
            return set().union(*map(self.undecided, GAMES))
        today = self.today[game]
        row = self.rows[game].get(today)
        return {*self.running(game)} if row and row.state else {*self.running(game), today}

    def streak(self, game: str, day: date | None = None) -> int:
        """Counts the wins in a row up to today, or up to the further day."""
        return streak_up_to(day or self.today[game], self._runs[game], self.undecided(game))


def public_dailies(connection: Connection, now: datetime, day: date | None) -> CurrentDailies:
    """Reads the dailies for someone who is not signed in, and so has no attempt or streak."""
    utc_day = now.astimezone(UTC).date()
    found = _FOR_NOBODY.run(connection, {"today": utc_day, "day": day})
    return CurrentDailies(utc_day, found, defaultdict(list))


def current_dailies(
    connection: Connection,
    player_ids: Sequence[str],
    now: datetime,
    day: date | None = None,
    *,
    with_places: bool = False,
) -> list[CurrentDailies]:
    """Reads the dailies for each player. The runs come last, so none is older than an attempt."""
    utc_day, by_player = now.astimezone(UTC).date(), defaultdict(list)
    asked = {"players": player_ids, "today": utc_day, "day": day}
    found = (_WITH_PLACES if with_places else _WITHOUT_PLACES).run(connection, asked).all()
    for row in found:
        by_player[row.viewer].append(row)
    runs = runs_reaching(connection, player_ids, min([utc_day, *(row.day for row in found)]))
    return [CurrentDailies(utc_day, by_player[id_], runs[id_]) for id_ in player_ids]
