"""Reads the dailies that matter now, with one player's attempts, and so their streaks.

The home page asks for all of this, so it takes two statements, which are built once.
"""

from datetime import UTC, date, datetime
from functools import cached_property
from typing import Any, Final

from sqlalchemy import Connection, Date, Row, bindparam, case, literal_column, or_, select, text

from samedeal_engine.rules import GAMES
from samedeal_server.db.tables.races import challenges, races, results
from samedeal_server.features.challenges.queries import first_unclosed_day
from samedeal_server.features.daily.rules import Run, streak_up_to
from samedeal_server.features.daily.streak_queries import runs_reaching
from samedeal_server.features.leaderboards.count_queries import counts_of
from samedeal_server.features.leaderboards.queries import STANDING_COLUMNS, day_ranking
from samedeal_server.features.leaderboards.rules import OVERALL

# Constants are spelt out, as each parameter costs time on every run.
_IN_ANY_GAME: Final = challenges.c.game.in_([literal_column(f"'{game}'") for game in GAMES])
# PostgreSQL would plan anew for each day that it could see, which takes longer than the query.
_TODAY: Final = select(bindparam("today", type_=Date)).scalar_subquery()
_DAY: Final = select(bindparam("day", type_=Date)).scalar_subquery()
_IS_WANTED: Final = or_(
    text("challenges.state IN ('open', 'closed') AND challenges.day IS NOT NULL"),
    _IN_ANY_GAME & challenges.c.day.between(_TODAY, literal_column(f"'{date.max}'")),
    _IN_ANY_GAME & (challenges.c.day == _DAY),
)
BOARD_OF_DAILY: Final = day_ranking(
    challenges.c.id, counts_of(challenges.c.game, literal_column("'day'"), challenges.c.day)
)
"""Is the board of each daily in a query that reads `challenges`."""

_DAILIES: Final = select(
    *challenges.c["game", "day"], challenges.c.state.label("daily_state")
).where(_IS_WANTED)
_own: Final = results.alias()
# This is a subquery, because for a join PostgreSQL reads all of the player's races first.
_ATTEMPT: Final = (
    select(races.c.id)
    .where(races.c.host_id == bindparam("player"), races.c.challenge_id == challenges.c.id)
    .correlate(challenges)
    .scalar_subquery()
)
_WITH_ATTEMPTS: Final = (
    _DAILIES.add_columns(*races.c["code", "status"])
    .outerjoin_from(challenges, races, races.c.id == _ATTEMPT)
    .outerjoin(_own, _own.c.race_id == races.c.id)
    .add_columns(*(_own.c[column.name] for column in STANDING_COLUMNS), _own.c.points)
)
_PLAYERS: Final = BOARD_OF_DAILY.size().label("players")
_IS_PLACED: Final = _own.c.id.is_not(None) & _own.c.held_code.is_(None)
_AHEAD: Final = case((_IS_PLACED, BOARD_OF_DAILY.ahead_of(_own.c.rank_key))).label("ahead")
_FOR_NOBODY: Final = _DAILIES.add_columns(_PLAYERS)
_WITH_PLACES: Final = _WITH_ATTEMPTS.add_columns(_PLAYERS, _AHEAD)


class CurrentDailies:
    """Holds the dailies of today, of days that are not yet archived, and of one further `day`."""

    def __init__(
        self,
        connection: Connection,
        player: str | None,
        now: datetime,
        day: date | None = None,
        *,
        with_places: bool = False,
    ) -> None:
        self._connection, self._player = connection, player
        self._utc_day = now.astimezone(UTC).date()
        statement = (_WITH_PLACES if with_places else _WITH_ATTEMPTS) if player else _FOR_NOBODY
        asked = {"player": player, "today": self._utc_day, "day": day}
        self.rows: dict[str, dict[date, Row[Any]]] = {game: {} for game in GAMES}
        self.today: dict[str, date] = {}
        for row in connection.execute(statement, asked).all():
            self.rows[row.game][row.day] = row
        for game, rows in self.rows.items():
            closed = [day for day, row in rows.items() if row.daily_state != "open"]
            self.today[game] = first_unclosed_day(self._utc_day, closed)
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

    @cached_property
    def _runs(self) -> dict[str, list[Run]]:
        assert self._player is not None
        days = (day for rows in self.rows.values() for day in rows)
        return runs_reaching(self._connection, self._player, min([self._utc_day, *days]))
