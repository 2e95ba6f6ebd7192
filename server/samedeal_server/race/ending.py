"""Lets the host end a friendly race, so that it need not wait for those who will not finish."""

from typing import Final

from samedeal_server.common.errors import ApiError
from samedeal_server.race.events import EndCalled
from samedeal_server.race.race import Race
from samedeal_server.race.seat import Player

END_WARNING_MS: Final = 15 * 1000
"""Those who are still playing get this long after `end`."""
OFFLINE_MS: Final = 60 * 1000


def can_end_from(race: Race) -> int | None:
    """Returns the time from which the host may end the race, unless someone comes back."""
    if race.status != "running" or race.config.kind_rules.host != "runs":
        return None
    seats = race.seats.values()
    if race.config.host not in race.seats or any(seat.state == "won" for seat in seats):
        return race.start_ms
    away = [seat.away_since for seat in seats if not seat.has_ended]
    return None if None in away else max(since or 0 for since in away) + OFFLINE_MS


def can_end(race: Race, now: int) -> bool:
    allowed_from = can_end_from(race)
    return allowed_from is not None and now >= allowed_from


def end(race: Race, by: Player | None, now: int) -> None:
    """Brings the end forward. It never moves the end later, so a repeat is harmless."""
    if by is None or by.id != race.config.host:
        raise ApiError("not_host", "only the host can end the round")
    if not can_end(race, now):
        raise ApiError("cannot_end", _why_not(race))
    if now + END_WARNING_MS < race.due_ms:
        race.due_ms = now + END_WARNING_MS
        race.called_ms = race.due_ms - race.start_ms
        race.events.append(EndCalled(race.id, race.due_ms, race.called_ms))


def _why_not(race: Race) -> str:
    if race.config.kind_rules.host != "runs":
        return "only a race between friends can be ended early"
    if race.status != "running":
        return "the round is over" if race.status == "finished" else "the round has not started"
    return (
        "a host who plays can end the round once someone has won, "
        "or everyone still playing has been offline for a minute"
    )
