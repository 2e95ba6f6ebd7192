"""What an organiser asks for, and the plan that is stored for it."""

from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Annotated, Final
from zoneinfo import available_timezones

from msgspec import Meta, Struct

from samedeal_server.common.errors import ApiError
from samedeal_server.features.tournaments.limits import MAX_AHEAD
from samedeal_server.features.tournaments.rules.knockout import MAX_KNOCKOUT_PLAYERS, round_count
from samedeal_server.features.tournaments.rules.league import MAX_LEAGUE_PLAYERS
from samedeal_server.features.tournaments.views import Repeat, TournamentFormat
from samedeal_server.race.config import MAX_FIRST_TO, HouseRules, NewHouseRules
from samedeal_server.web.endpoints import rules_named

_USUAL_ROUNDS: Final = 3
_USUAL_LAST_CALL: Final = {"league": 180, "knockout": 60}
_CLOCK_SKEW: Final = timedelta(minutes=1)


class Plan(Struct, frozen=True, kw_only=True):
    """The choices that are fixed when a tournament is made, and that its repetitions share."""

    format: TournamentFormat
    games: list[str]
    rounds: int | None
    first_to: int | None
    break_seconds: int
    ready_seconds: int
    time_limit: int | None
    last_call: int
    house_rules: HouseRules

    @property
    def is_league(self) -> bool:
        return self.format == "league"

    @property
    def max_entrants(self) -> int:
        return MAX_LEAGUE_PLAYERS if self.is_league else MAX_KNOCKOUT_PLAYERS

    def rounds_for(self, entrants: int) -> int:
        return self.rounds or round_count(entrants)

    def game_of(self, round_: int) -> str:
        return self.games[(round_ - 1) % len(self.games)]


class NewRepeat(Repeat, frozen=True):
    """A repetition in a request, where an unknown field is refused."""


class NewTournament(Struct):
    name: str
    game: str
    format: TournamentFormat
    rounds: Annotated[int, Meta(ge=1, le=30)] | None = None
    first_to: Annotated[int, Meta(ge=1, le=MAX_FIRST_TO)] | None = None
    break_seconds: Annotated[int, Meta(ge=0, le=3600)] = 30
    ready_seconds: Annotated[int, Meta(ge=60, le=900)] = 90
    games: Annotated[list[str], Meta(min_length=1, max_length=30)] | None = None
    starts_at: Annotated[datetime, Meta(tz=True)] | None = None
    repeat: NewRepeat | None = None
    club: str | None = None
    time_limit: Annotated[int, Meta(ge=1, le=2 * 3600)] | None = None
    last_call: Annotated[int, Meta(ge=1, le=3600)] | None = None
    house_rules: NewHouseRules = NewHouseRules()

    def plan(self) -> Plan:
        is_league = self.format == "league"
        if is_league and self.first_to:
            raise ApiError("bad_request", "`first_to` is for a knockout; a league has `rounds`")
        if self.rounds and not is_league:
            raise ApiError("bad_request", "`rounds` is for a league; a knockout has `first_to`")
        games = [rules_named(game).id for game in self.games or [self.game]]
        if games[0] != rules_named(self.game).id:
            raise ApiError("bad_request", "`games` must begin with `game`")
        return Plan(
            format=self.format,
            games=games,
            rounds=self.rounds or _USUAL_ROUNDS if is_league else None,
            first_to=None if is_league else self.first_to or 1,
            break_seconds=self.break_seconds,
            ready_seconds=self.ready_seconds,
            time_limit=self.time_limit,
            last_call=self.last_call or _USUAL_LAST_CALL[self.format],
            house_rules=self.house_rules.chosen(),
        )

    def start(self, now: datetime) -> datetime | None:
        if self.starts_at and not -_CLOCK_SKEW <= self.starts_at - now <= MAX_AHEAD:
            raise ApiError(
                "bad_request", f"`starts_at` must be within {MAX_AHEAD.days} days, and not past"
            )
        return self.starts_at and self.starts_at.astimezone(UTC)

    def repetition(self) -> Repeat | None:
        if self.repeat is None:
            return None
        if self.starts_at is None:
            raise ApiError("bad_request", "`repeat` needs `starts_at`, the time of the first")
        typed = self.repeat.zone
        if zone := _zones().get(_zone_key(typed)):
            return Repeat(self.repeat.every, zone)
        raise ApiError(
            "bad_request", f"there is no time zone {typed[:40]!r}; use a name such as Europe/Paris"
        )


@cache
def _zones() -> dict[str, str]:
    return {_zone_key(zone): zone for zone in available_timezones() - {"localtime"}}


def _zone_key(name: str) -> str:
    return name.strip().casefold().replace(" ", "_")
