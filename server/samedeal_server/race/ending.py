"""Ends a race early, so that it need not wait for those who will not finish."""

from typing import Final

from samedeal_server.common.errors import ApiError
from samedeal_server.race.events import EndCalled
from samedeal_server.race.match import FORFEIT_MS
from samedeal_server.race.race import Race
from samedeal_server.race.seat import Player

END_WARNING_MS: Final = 15 * 1000
"""Those who are still playing get this long after `end`."""
OFFLINE_MS: Final = 60 * 1000
DESERTED_MS: Final = 5 * 60 * 1000


def can_end_from(race: Race) -> int | None:
    """Returns the time from which the host may end the race, unless someone comes back."""
    if race.status != "running" or race.config.kind_rules.host != "runs":
        return None
    if _has_a_winner(race):
        return None if race.config.last_call else race.start_ms
    if race.config.host not in race.seats and not race.config.first_to:
        return race.start_ms
    since = _all_offline_since(race)
    return None if since is None else since + OFFLINE_MS


def abandoned_at(race: Race) -> int | None:
    """Returns when a match or a tournament stops waiting for the players who have gone offline.

    If nobody has finished, one outage may have cut them all off. Then a match waits for its time
    limit, and a tournament, which has others waiting, for longer than usual.
    """
    if race.status != "running" or not (race.config.first_to or race.config.tournament):
        return None
    if (since := _all_offline_since(race)) is None:
        return None
    if any(seat.has_ended for seat in race.seats.values()):
        return since + FORFEIT_MS
    return since + DESERTED_MS if race.config.tournament else None


def end_if_abandoned(race: Race, now: int) -> None:
    if (at := abandoned_at(race)) is not None and now >= at:
        for seat in race.seats.values():
            if not seat.has_ended:
                race.resign(seat, now)


def can_end(race: Race, now: int) -> bool:
    allowed_from = can_end_from(race)
    return allowed_from is not None and now >= allowed_from


def end(race: Race, by: Player | None, now: int) -> None:
    """Brings the end forward. It never moves the end later, so a repeat is harmless."""
    if by is None or by.id != race.config.host or race.config.tournament:
        raise ApiError("not_host", "only the host can end the round")
    runs_it = race.status == "running" and race.config.kind_rules.host == "runs"
    if runs_it and race.config.last_call and _has_a_winner(race):
        return  # A last call is never shortened.
    if not can_end(race, now):
        raise ApiError("cannot_end", _why_not(race))
    if now + END_WARNING_MS < race.due_ms:
        race.due_ms = now + END_WARNING_MS
        race.called_ms = race.due_ms - race.start_ms
        race.events.append(EndCalled(race.id, race.due_ms, race.called_ms))


def _has_a_winner(race: Race) -> bool:
    return any(seat.state == "won" for seat in race.seats.values())


def _all_offline_since(race: Race) -> int | None:
    away = [seat.away_since for seat in race.seats.values() if not seat.has_ended]
    return None if None in away else max(since or 0 for since in away)


def _why_not(race: Race) -> str:
    if race.config.kind_rules.host != "runs":
        return "only a race between friends can be ended early"
    if race.status != "running":
        return "the round is over" if race.status == "finished" else "the round has not started"
    return (
        "in a match, or if the host plays, the round can be ended once someone has won, "
        "or everyone still playing has been offline for a minute"
    )
