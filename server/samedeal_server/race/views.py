"""Builds all that anyone is told of a race. A view starts from what its reader may know."""

from samedeal_engine.board import redeals_left
from samedeal_engine.deals import commitment
from samedeal_engine.moves import is_stuck
from samedeal_engine.view import view
from samedeal_server.race.config import MAX_SEATS
from samedeal_server.race.match import Match
from samedeal_server.race.messages import RaceView, Snapshot
from samedeal_server.race.race import Race
from samedeal_server.race.seat import Seat
from samedeal_server.race.standings import Standing
from samedeal_server.race.watching import open_boards


def race_view(race: Race) -> RaceView:
    config, assigned, in_lobby = race.config, race.assigned, race.status == "lobby"
    picked_seed = assigned.deal.seed if assigned and assigned.pool_id is not None else None
    return RaceView(
        code=race.code,
        game=config.game,
        status=race.status,
        seats=config.seats,
        time_limit=config.time_limit,
        ends_ms=race.ends_ms,
        host="" if config.tournament else config.host,
        deal=assigned.deal if assigned and not race.sealed else None,
        commitment=commitment(config.game, picked_seed) if picked_seed else None,
        grade=assigned.grade if assigned else config.grade,
        waiting_for_deal=race.waiting_for_deal,
        ranked=race.ranked,
        rated=config.kind_rules.counts_for == "ratings",
        daily=config.challenge.day if config.challenge else None,
        event=config.kind == "event",
        round=config.round,
        rematch=race.rematch,
        standings=standings(race),
        kind=config.kind,
        last_call=config.last_call,
        house_rules=config.house_rules,
        requested_grade=config.grade,
        finished_rounds=race.series.finished_rounds if race.series else 0,
        missing=race.missing() if in_lobby else [],
        removed=list(race.series.removed.values()) if race.series and in_lobby else [],
        host_away=race.host_away,
        can_end=race.can_end,
        listed=config.listed and not (in_lobby and config.kind_rules.seats == "reserved"),
        boards=config.boards,
        open_boards=open_boards(race),
        first_to=config.first_to,
        match=_match(race),
        tournament=config.tournament,
        branched=config.branched,
        bots=config.bots,
    )


def has_free_seat(lobby: RaceView) -> bool:
    """Returns whether a newcomer could sit. A seat that is kept for someone is not free."""
    is_full = len(lobby.standings) + len(lobby.missing) >= (lobby.seats or MAX_SEATS)
    is_mid_match = lobby.first_to is not None and lobby.round > 1
    return not is_full and not is_mid_match


def _match(race: Race) -> Match | None:
    if race.series is None or race.series.match is None:
        return None
    return race.series.match.including(seat.player for seat in race.seats.values())


def standings(race: Race) -> list[Standing]:
    placed = sorted(zip(race.places(), race.seats.values(), strict=True), key=lambda p: p[0])
    finished = race.status == "finished"
    return [
        seat.standing(place if finished or seat.state == "won" else None) for place, seat in placed
    ]


def countdown_ms(race: Race, now: int) -> int | None:
    return max(0, race.start_ms - now) if race.status == "countdown" else None


def deadline_ms(race: Race, now: int) -> int | None:
    deadline = race.due_ms if race.config.ready_within else race.forfeit_at
    return max(0, deadline - now) if race.status == "lobby" and deadline is not None else None


def snapshot(
    race: Race, public: RaceView, you: str | None, seat: Seat | None, now: int
) -> Snapshot:
    """Returns one client's view. `public` is passed in so that a whole audience can share it."""
    game = race.game_of(seat) if seat and race.status in ("running", "finished") else None
    may_be_stuck = seat and seat.state == "resigned" and race.config.house_rules.moves_are_final
    return Snapshot(
        race=public,
        seq=seat.moves if seat else 0,
        board=view(game.board) if game else None,
        elapsed_ms=race.elapsed_ms(now),
        countdown_ms=countdown_ms(race, now),
        you=you,
        redeals_left=redeals_left(race.rules, game.board) if game else None,
        can_undo=bool(game and game.can_undo),
        deadline_ms=deadline_ms(race, now),
        out_of_moves=bool(may_be_stuck and game and is_stuck(race.rules, game.board)),
    )
