"""Decides the ties of the current round, and makes the races that it still needs."""

from msgspec import Struct
from sqlalchemy import Connection, delete, insert, update

from samedeal_engine.rules import GAMES
from samedeal_server.db.tables.tournaments import (
    tournament_entries,
    tournament_races,
    tournament_ties,
)
from samedeal_server.features.deals.queries import take_reserved
from samedeal_server.features.presence.queries import notify
from samedeal_server.features.tournaments.limits import MAX_LOST_RACES, MAX_UNATTENDED_ROUNDS
from samedeal_server.features.tournaments.rules.finishes import sole_first
from samedeal_server.features.tournaments.rules.knockout import decide
from samedeal_server.features.tournaments.state import LIVE, State, StoredRace
from samedeal_server.race.config import RaceConfig
from samedeal_server.rooms.store.new_races import Placement, RaceToAdd, add_races


class WantedRace(Struct, frozen=True):
    slot: int
    players: list[str]
    earlier: list[StoredRace]
    """Holds the races that the tie, or the league's round, has had."""


def decide_ties(connection: Connection, state: State) -> None:
    """Decides the current round's ties that have no race under way.

    Until the next round, a winner who has a win struck gives way, and is back if that is undone.
    Nothing else changes a decision.
    """
    head, first_to = state.head, state.plan.first_to
    if head.status != "running" or not head.round or first_to is None:
        return
    seed_of = {player: seed for seed, player in enumerate(state.listed, 1)}
    struck = {seed_of[player] for player in state.with_struck_wins()}
    out = struck | {seed for player, seed in seed_of.items() if state.entries[player].departure}
    by_tie = state.races_by_tie()
    for slot, pair in enumerate(state.bracket[head.round - 1]):
        seeds, own = [seed for seed in pair if seed], by_tie[head.round, slot]
        if any(race.state in LIVE for race in own):
            continue
        firsts = [sole_first(race.finishes) for race in own if race.state == "finished"]
        winners = [seed_of[first.player] if first else None for first in firsts]
        came = _came_to_last_lobby(own)
        absent = out if came is None else out.union(set(seeds) - {seed_of[id_] for id_ in came})
        decision = decide(seeds, winners, first_to, absent)
        stored = state.decisions.get((head.round, slot))
        if decision is None or decision == stored:
            continue
        if stored is None or stored.winner in struck or decision.reason == "wins":
            key = {"tournament_id": head.id, "round": head.round, "slot": slot}
            if stored:
                connection.execute(delete(tournament_ties).filter_by(**key))
            row = key | {"winner": decision.winner, "reason": decision.reason}
            connection.execute(insert(tournament_ties), row)
            state.decisions[head.round, slot] = decision


def races_to_add(state: State) -> list[WantedRace]:
    head, by_tie = state.head, state.races_by_tie()
    if head.break_ends_at:
        return []
    if state.plan.is_league:
        own = by_tie[head.round, 0]
        is_needed = all(race.is_lost for race in own) and len(own) < MAX_LOST_RACES
        return [WantedRace(0, state.staying, own)] if is_needed and state.staying else []
    by_seed = state.listed
    return [
        WantedRace(slot, [by_seed[seed - 1] for seed in pair if seed], by_tie[head.round, slot])
        for slot, pair in enumerate(state.bracket[head.round - 1])
        if (head.round, slot) not in state.decisions
        and not any(race.state in LIVE for race in by_tie[head.round, slot])
    ]


def is_deserted(state: State) -> bool:
    """Tells whether a league has lost all its players, or nobody has come for some rounds."""
    played = max((race.round for race in state.races if race.finishes), default=0)
    is_unattended = state.head.round - played >= MAX_UNATTENDED_ROUNDS
    return state.plan.is_league and (is_unattended or not state.staying)


def add_round_races(
    connection: Connection, state: State, wanted: list[WantedRace], placement: Placement
) -> int:
    """Makes as many of the races as there are deals for, and returns that number."""
    head = state.head
    if placement.why_full:
        return 0
    deals = take_reserved(connection, state.plan.game_of(head.round), len(wanted))
    if not deals:
        return 0
    dealt = list(zip(wanted, deals, strict=False))
    to_add = [
        RaceToAdd(_config(state, race), deal, reserved_for=tuple(race.players), club=head.club_id)
        for race, deal in dealt
    ]
    added = add_races(connection, to_add, placement)
    rows = []
    for (race, deal), (race_id, code) in zip(dealt, added, strict=True):
        key = head.round, race.slot, len(race.earlier) + 1
        stored = StoredRace(*key, len(race.players), "lobby", race_id, deal.pool_id, code, "lobby")
        state.races.append(stored)
        columns = ("round", "slot", "number", "called", "state", "race_id", "deal_id")
        rows.append({"tournament_id": head.id} | {name: getattr(stored, name) for name in columns})
    connection.execute(insert(tournament_races), rows)
    called = [player for race, _ in dealt for player in race.players]
    if latecomers := [player for player in called if not state.entries[player].called]:
        own = update(tournament_entries).filter_by(tournament_id=head.id).values(called=True)
        connection.execute(own.where(tournament_entries.c.player_id.in_(latecomers)))
    notify(connection, called, "tournaments")
    return len(dealt)


def _came_to_last_lobby(own: list[StoredRace]) -> list[str] | None:
    """Returns who was ready in a lobby that expired, or None if nobody is known to be absent."""
    if sum(race.is_lost for race in own) >= MAX_LOST_RACES:
        return []
    return own[-1].showed_up if own else None


def _config(state: State, wanted: WantedRace) -> RaceConfig:
    head, plan = state.head, state.plan
    game = plan.game_of(head.round)
    played = [race.race_id for race in wanted.earlier if race.race_id]
    return RaceConfig(
        kind="tournament",
        tournament=head.id,
        game=game,
        host=wanted.players[0],
        seats=len(wanted.players),
        time_limit=plan.time_limit or GAMES[game].time_limit,
        last_call=plan.last_call,
        house_rules=plan.house_rules,
        listed=head.club_id is None,
        first_to=plan.first_to,
        series=played[0] if played else None,
        round=len(played) + 1,
        ready_within=plan.ready_seconds,
    )
