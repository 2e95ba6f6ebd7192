"""Stores who has entered a tournament, and who has left it."""

from typing import Final

from sqlalchemy import Connection, delete, insert, select, update

from samedeal_server.common.errors import ApiError
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.tournaments import tournament_entries, tournaments
from samedeal_server.features.presence.queries import notify
from samedeal_server.features.tournaments.limits import MAX_LEAGUE_ENTRIES
from samedeal_server.features.tournaments.state import DISQUALIFYING, UNFINISHED, Entry, State
from samedeal_server.features.tournaments.store.loading import FORCED_DEPARTURE
from samedeal_server.features.tournaments.views import Departure
from samedeal_server.race.seat import Player

_DEPARTURE: Final = tournament_entries.c.departure
_IS_BANNED_SINCE_LEAVING: Final = (FORCED_DEPARTURE == "banned") & _DEPARTURE.not_in(DISQUALIFYING)
TO_BE_TAKEN_OUT: Final = (
    select(tournament_entries.c.player_id, FORCED_DEPARTURE)
    .join_from(tournament_entries, tournaments)
    .join(players, players.c.id == tournament_entries.c.player_id)
    .where(_DEPARTURE.is_(None) | _IS_BANNED_SINCE_LEAVING, FORCED_DEPARTURE.is_not(None))
)


def enter(connection: Connection, state: State, player: Player) -> None:
    """Enters a player, or brings one back to a league. Entering twice changes nothing."""
    head, entry = state.head, state.entries.get(player.id)
    if entry and not entry.departure and head.status in UNFINISHED:
        return
    _check_can_enter(state, entry)
    key = {"tournament_id": head.id, "player_id": player.id}
    if entry:
        entry.departure = None
        connection.execute(update(tournament_entries).filter_by(**key).values(departure=None))
    else:
        number = max((each.number for each in state.entries.values()), default=0) + 1
        state.entries[player.id] = Entry(player.id, player.name, number, False, None)
        connection.execute(insert(tournament_entries), key | {"number": number, "called": False})
    notify(connection, [player.id], "tournaments")


def depart(connection: Connection, state: State, player_id: str, why: Departure) -> None:
    """Takes a player out. The entry stays if they were in a round, or must not come back."""
    key = {"tournament_id": state.head.id, "player_id": player_id}
    if state.entries[player_id].called or why == "removed":
        state.entries[player_id].departure = why
        connection.execute(update(tournament_entries).filter_by(**key).values(departure=why))
    else:
        del state.entries[player_id]
        connection.execute(delete(tournament_entries).filter_by(**key))
    notify(connection, [player_id], "tournaments")


def forced_departures(connection: Connection, tournament_id: str) -> dict[str, Departure]:
    return dict(connection.execute(TO_BE_TAKEN_OUT.where(tournaments.c.id == tournament_id)).all())


def _check_can_enter(state: State, entry: Entry | None) -> None:
    head, plan = state.head, state.plan
    if head.status not in UNFINISHED:
        raise ApiError("not_open", f"the tournament is {head.status}")
    if entry and entry.departure == "removed":
        raise ApiError("not_open", "the organiser has removed you from this tournament")
    if head.status == "running" and not plan.is_league:
        raise ApiError("not_open", "the knockout has started, so it takes no more entries")
    if head.round == state.rounds:
        raise ApiError("not_open", "the league's last round has begun")
    if len(state.staying) >= plan.max_entrants:
        raise ApiError("limit_reached", f"a {plan.format} has at most {plan.max_entrants} players")
    if entry is None and len(state.listed) >= MAX_LEAGUE_ENTRIES:
        raise ApiError("limit_reached", f"a league's table has at most {MAX_LEAGUE_ENTRIES} rows")
