"""Advances a tournament to where its tables say that it should be.

Any node may do this at any time. It is one transaction under the tournament's lock, and needs
nothing from memory, so a crash loses nothing and a second run makes nothing twice.
"""

from collections import Counter
from datetime import timedelta
from typing import Final

from msgspec import Struct
from sqlalchemy import Connection, bindparam, select, update

from samedeal_server.db.tables.races import results, seats
from samedeal_server.db.tables.tournaments import tournament_entries, tournament_races
from samedeal_server.features.deals.queries import return_to_reserve
from samedeal_server.features.presence.queries import notify
from samedeal_server.features.tournaments.signals import TOURNAMENT
from samedeal_server.features.tournaments.state import LIVE, UNFINISHED, State
from samedeal_server.features.tournaments.store.entries import depart, forced_departures
from samedeal_server.features.tournaments.store.lifecycle import finish, start_when_due
from samedeal_server.features.tournaments.store.loading import load, lock, save_head
from samedeal_server.features.tournaments.store.rounds import (
    add_round_races,
    decide_ties,
    is_deserted,
    races_to_add,
)
from samedeal_server.rooms.commands import Expire, GiveUpSeat
from samedeal_server.rooms.store.new_races import Placement
from samedeal_server.rooms.store.notices import post_signal

_SET_STATE: Final = update(tournament_races).where(
    tournament_races.c.tournament_id == bindparam("tournament"),
    tournament_races.c.round == bindparam("in_round"),
    tournament_races.c.slot == bindparam("in_slot"),
    tournament_races.c.number == bindparam("numbered"),
)


class Remaining(Struct, frozen=True):
    """What a transaction cannot do. The tournament stays due until none of this is left."""

    commands: list[Expire | GiveUpSeat] = []
    lacks_deals: bool = False


def advance(connection: Connection, tournament_id: str, placement: Placement) -> Remaining:
    if not lock(connection, tournament_id):
        return Remaining()  # Its club has just been deleted.
    return move_on(connection, caught_up(connection, tournament_id), placement)


def caught_up(connection: Connection, tournament_id: str) -> State:
    """Loads a locked tournament, and takes in what has become of its races and players."""
    state = load(connection, tournament_id)
    if _follow_races(connection, state):
        state = load(connection, tournament_id)
    # Ties that have been won come first, so that nobody forfeits one by leaving afterwards.
    decide_ties(connection, state)
    if state.head.status in UNFINISHED:
        for player_id, why in forced_departures(connection, tournament_id).items():
            depart(connection, state, player_id, why)
    return state


def move_on(connection: Connection, state: State, placement: Placement) -> Remaining:
    """Does all that is due, stores the tournament, and tells its pages."""
    head, now = state.head, placement.now
    if head.status == "open":
        start_when_due(connection, state, now)
    waiting = _run_rounds(connection, state, placement) if head.status == "running" else 0
    _store_podium(connection, state)
    commands = _commands(connection, state)
    head.deals_missing = {state.plan.game_of(head.round): waiting} if waiting else {}
    head.deals_ahead = _deals_ahead(state)
    if (to_judge := state.count_to_judge(now)) != head.to_judge:
        head.to_judge = to_judge
        notify(connection, [state.organiser_id], "tournaments")
    head.due_at = now if waiting or commands else head.next_deadline
    head.version += 1
    save_head(connection, head)
    post_signal(connection, [TOURNAMENT.of(head.id)], "changed")
    return Remaining(commands, waiting > 0)


def _follow_races(connection: Connection, state: State) -> bool:
    changed = [race for race in state.races if race.state in LIVE and race.state != race.status]
    if not changed:
        return False
    # A race that ends after the tournament was cancelled must not change its table.
    ended = {None: "expired"} | ({"finished": "cancelled"} if state.head.ended_at else {})
    for race in changed:
        key = {"in_round": race.round, "in_slot": race.slot, "numbered": race.number}
        new_state = ended.get(race.status, race.status)
        connection.execute(_SET_STATE, {"tournament": state.head.id, "state": new_state, **key})
    # Only a lobby that is known to have expired proves that nobody saw its deal.
    unseen = [race for race in changed if race.status is None and race.showed_up is not None]
    return_to_reserve(connection, [race.deal_id for race in unseen if race.deal_id])
    notify(connection, state.players_in({race.slot for race in changed}), "tournaments")
    return True


def _run_rounds(connection: Connection, state: State, placement: Placement) -> int:
    """Plays on as far as is possible now. Returns the number of races that could not be made."""
    head, now = state.head, placement.now
    while True:
        decide_ties(connection, state)
        if head.next_round_at and not is_deserted(state):
            if now < head.next_round_at:
                return 0
            head.round, head.break_ends_at, head.paused = head.round + 1, None, False
            continue
        if wanted := races_to_add(state):
            return len(wanted) - add_round_races(connection, state, wanted, placement)
        own = [race for race in state.races if race.round == head.round]
        if any(race.state in LIVE for race in own):
            return 0
        if head.round == state.rounds or is_deserted(state):
            finish(connection, state, now)
            return 0
        head.break_ends_at = now + timedelta(seconds=state.plan.break_seconds if own else 0)


def _deals_ahead(state: State) -> dict[str, int]:
    """Asks for the next round's deals, and for one more for each longer tie that is under way."""
    head, plan, wanted = state.head, state.plan, Counter[str]()
    if head.status not in UNFINISHED or not state.staying:
        return {}
    if head.round < state.rounds:
        ties = min(len(state.listed) // 2, 2 ** (state.rounds - head.round - 1))
        wanted[plan.game_of(head.round + 1)] += 1 if plan.is_league else ties
    if (plan.first_to or 1) > 1:
        wanted.update(plan.game_of(race.round) for race in state.races if race.state in LIVE)
    return dict(+wanted)


def _store_podium(connection: Connection, state: State) -> None:
    podium = state.podium()
    for player_id, entry in state.entries.items():
        if entry.podium != podium.get(player_id):
            own = update(tournament_entries).filter_by(
                tournament_id=state.head.id, player_id=player_id
            )
            connection.execute(own.values(podium=podium.get(player_id)))


def _commands(connection: Connection, state: State) -> list[Expire | GiveUpSeat]:
    """Closes a cancelled tournament's lobbies, or takes those who are out from their seats."""
    live = {race.race_id: race for race in state.races if race.state in LIVE}
    if state.head.status == "cancelled":
        return [Expire(race.code) for race in live.values() if race.code and race.state == "lobby"]
    out = (state.entries.keys() - state.staying) | state.with_struck_wins()
    if not (out and live):
        return []
    still_seated = (
        select(seats.c.race_id, seats.c.player_id)
        .outerjoin(results)
        .where(seats.c.race_id.in_(live), seats.c.player_id.in_(out), results.c.id.is_(None))
    )
    return [
        GiveUpSeat(code, seat.player_id)
        for seat in connection.execute(still_seated)
        if (code := live[seat.race_id].code)
    ]
