"""Reads a tournament's table or bracket, which is the same for everyone who may see it."""

from collections import Counter
from datetime import datetime

from msgspec.structs import asdict
from sqlalchemy import Connection, select

from samedeal_server.db.snapshot import hold_snapshot
from samedeal_server.db.tables.tournaments import tournaments
from samedeal_server.features.tournaments.rules.knockout import Decision, Pair, knocked_out
from samedeal_server.features.tournaments.rules.league import total_points
from samedeal_server.features.tournaments.state import State, StoredRace
from samedeal_server.features.tournaments.store.loading import load
from samedeal_server.features.tournaments.views import (
    HeldWin,
    PodiumPlace,
    RoundScore,
    StruckWin,
    Tie,
    Tournament,
    TournamentRace,
    TournamentRound,
    TournamentStanding,
    TournamentSummary,
)


def details_of(connection: Connection, summary: TournamentSummary, now: datetime) -> Tournament:
    hold_snapshot(connection)
    state = load(connection, summary.id)
    head, plan, entries = state.head, state.plan, state.entries
    following = select(tournaments.c.id).filter_by(cycle_id=head.cycle_id, edition=head.edition + 1)
    return Tournament(
        **asdict(summary),
        now=now,
        break_seconds=plan.break_seconds,
        ready_seconds=plan.ready_seconds,
        time_limit=plan.time_limit,
        last_call=plan.last_call,
        house_rules=plan.house_rules,
        cancelled_because=head.cancelled_because,
        next=connection.scalar(following),
        standings=_standings(state),
        schedule=_league_schedule(state) if plan.is_league else _knockout_schedule(state),
        podium=[PodiumPlace(n, id_, entries[id_].name) for id_, n in state.podium().items()],
        held=[
            HeldWin(
                *(race.code or "", race.round, finish.player, entries[finish.player].name),
                *(finish.held or "", state.can_strike(race, now)),
            )
            for race, finish in state.held_wins()
        ],
        struck=[
            StruckWin(race.code or "", race.round, finish.player, entries[finish.player].name)
            for race, finish in state.strikes_to_undo(now)
        ],
    )


def _standings(state: State) -> list[TournamentStanding]:
    is_league, listed, disqualified = state.plan.is_league, state.listed, state.disqualified()
    scores = state.scores() if is_league else []
    held = {(race.round, finish.player) for race, finish in state.held_wins()}
    with_holds = {player for _, player in held}
    wins = Counter(state.winner_of(race) for race in state.races)
    ties_won = Counter(each.winner for each in state.decisions.values() if each.reason != "bye")
    lost = knocked_out(len(listed), state.decisions)
    standings = []
    for player, place in state.places().items():
        entry = state.entries[player]
        standings.append(
            TournamentStanding(
                player=player,
                name=entry.name,
                place=place,
                seed=entry.number if entry.called and not is_league else None,
                points=total_points(player, scores) if is_league else ties_won[entry.number],
                wins=wins[player],
                scores=[
                    RoundScore(own.place, own.points, (number, player) in held) if own else None
                    for number, own in enumerate((each.get(player) for each in scores), 1)
                ],
                active=not (entry.departure or entry.number in lost or player in disqualified),
                left=entry.departure,
                disqualified=player in disqualified,
                held=player in with_holds,
            )
        )
    return standings


def _league_schedule(state: State) -> list[TournamentRound]:
    latest = {race.round: _race(state, race) for race in state.races}
    return [
        TournamentRound(number, state.plan.game_of(number), latest.get(number), [])
        for number in range(1, state.rounds + 1)
    ]


def _knockout_schedule(state: State) -> list[TournamentRound]:
    by_seed, by_tie = state.listed, state.races_by_tie()

    def tie(pair: Pair, decision: Decision | None, own: list[StoredRace]) -> Tie:
        players = [by_seed[seed - 1] if seed else None for seed in pair]
        races = [_race(state, race) for race in own if not race.is_lost]
        wins = Counter(race.winner for race in races if race.winner)
        return Tie(
            players=players,
            wins=[wins[player or ""] for player in players],
            winner=by_seed[decision.winner - 1] if decision else None,
            reason=decision.reason if decision else None,
            races=races,
        )

    return [
        TournamentRound(
            number,
            state.plan.game_of(number),
            None,
            [
                tie(pair, state.decisions.get((number, slot)), by_tie[number, slot])
                for slot, pair in enumerate(pairs)
            ],
        )
        for number, pairs in enumerate(state.bracket, 1)
    ]


def _race(state: State, race: StoredRace) -> TournamentRace:
    return TournamentRace(race.code, race.state, state.winner_of(race))
