"""Checks a saved replay without trusting the server that wrote it.

The race is played again on the server's own state machine, by the replay's times, and must end in
the standings that the replay states.
"""

import json
import math
from collections import Counter
from typing import Final

import msgspec
from msgspec.structs import asdict, replace

from samedeal_engine.actions import Action, Draw, Move, Restart, Undo
from samedeal_engine.deals import commitment
from samedeal_engine.notation.errors import NotationError
from samedeal_engine.rules import GAMES
from samedeal_engine.view import view
from samedeal_server.common.errors import ApiError
from samedeal_server.features.replays.rules import Replay, Run
from samedeal_server.race.config import (
    ALL_ALLOWED,
    MAX_MOVES,
    MAX_SEATS,
    MAX_TIME_LIMIT,
    AssignedDeal,
    RaceConfig,
)
from samedeal_server.race.messages import (
    ActionRequest,
    DrawRequest,
    MoveRequest,
    RaceView,
    RestartRequest,
    UndoRequest,
)
from samedeal_server.race.race import Race
from samedeal_server.race.seat import Player, Seat
from samedeal_server.race.standings import Standing

_REQUESTS: Final[dict[type[Action], type[ActionRequest]]] = {
    Move: MoveRequest,
    Draw: DrawRequest,
    Undo: UndoRequest,
    Restart: RestartRequest,
}


class InvalidReplay(Exception):
    """The first fault found in a replay. Text from the file is quoted, so it is safe to print."""


def read_replay(saved: bytes) -> Replay:
    try:
        # Unlike msgspec, json takes the UTF-16 and the byte order marks that Windows tools write.
        content = json.loads(saved)
    except (ValueError, RecursionError) as error:
        raise InvalidReplay(f"this is not JSON: {error}") from None
    match content:
        case {"code": str(), "message": str(message)}:
            raise InvalidReplay(f"this is the server's refusal, not a replay: {message[:200]!r}")
        case {"steps": _}:
            raise InvalidReplay("these are one player's steps; save /api/races/CODE/replay instead")
    try:
        return msgspec.convert(content, Replay)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InvalidReplay(f"this is not a replay: {str(error)[:200]}") from None


def verify(replay: Replay) -> None:
    stated = replay.race
    race = _dealt_race(stated)
    try:
        dealt = race.dealt
    except NotationError as fault:
        raise InvalidReplay(f"the deal's layout cannot be read: {str(fault)!r}") from None
    if view(dealt) != replay.board:
        raise InvalidReplay("the board is not the one that the deal gives")
    _check_players(replay)
    race.seats = {
        run.player: Seat(number, Player(run.player, run.name))
        for number, run in enumerate(replay.players)
    }
    assert race.assigned is not None
    race.start(race.assigned, 0)
    race.advance(0)
    if race.config.kind_rules.host == "runs":  # The host may have ended it early.
        race.due_ms = min(race.due_ms, stated.ends_ms)
    # The first win may begin a last call for the others, so it is played first.
    for run in sorted(replay.players, key=lambda run: _won_at(race, run)):
        _play(race, run)
    race.advance(race.due_ms)

    places = dict(zip(race.seats, race.places(), strict=True))
    for standing in stated.standings:
        _compare(standing, race.seats[standing.player].standing(places[standing.player]))
    listed = [places[standing.player] for standing in stated.standings]
    if listed != sorted(listed):
        raise InvalidReplay("the standings are not in the order of their places")


def _dealt_race(stated: RaceView) -> Race:
    if stated.game not in GAMES:
        raise InvalidReplay(f"there is no game {stated.game[:32]!r}")
    if stated.status != "finished" or stated.deal is None:
        raise InvalidReplay("the race is not finished, or its deal is not given")
    if stated.commitment is None:
        if stated.ranked:
            raise InvalidReplay("the race is ranked, but has no commitment")
    elif not stated.deal.seed or commitment(stated.game, stated.deal.seed) != stated.commitment:
        raise InvalidReplay("the deal does not match the commitment")
    if not 1 <= stated.time_limit <= MAX_TIME_LIMIT:
        raise InvalidReplay(f"no race has a time limit of {stated.time_limit} seconds")
    if stated.last_call is not None and stated.last_call < 1:
        raise InvalidReplay(f"no race has a last call of {stated.last_call} seconds")
    config = RaceConfig(
        game=stated.game,
        host=stated.host,
        seats=stated.seats,
        time_limit=stated.time_limit,
        kind="quick_match" if stated.rated else stated.kind,  # The first format has no `kind`.
        last_call=stated.last_call,
        house_rules=stated.house_rules,
    )
    if stated.rated and (config.last_call, config.house_rules) != (
        config.kind_rules.last_call,
        ALL_ALLOWED,
    ):
        raise InvalidReplay("the race is rated, but does not have the rules of a quick match")
    assigned = AssignedDeal(stated.deal)
    return Race(id=0, code=stated.code, config=config, due_ms=0, assigned=assigned, fair_play=False)


def _check_players(replay: Replay) -> None:
    ids = Counter(run.player for run in replay.players)
    if ids != Counter(standing.player for standing in replay.race.standings):
        raise InvalidReplay("the players with actions are not those in the standings")
    if len(ids) != ids.total():
        raise InvalidReplay("a player is listed twice")
    if not 1 <= len(ids) <= min(replay.race.seats or MAX_SEATS, MAX_SEATS):
        raise InvalidReplay(f"this race cannot have had {len(ids)} players")


def _won_at(race: Race, run: Run) -> float:
    wins = (entry.at_ms for entry in run.actions if entry.score == race.rules.cards)
    return min(wins, default=math.inf)


def _play(race: Race, run: Run) -> None:
    seat, earliest = race.seats[run.player], 0
    for seq, entry in enumerate(run.actions, 1):
        where = f"action {seq} of {run.name[:32]!r}"
        if entry.at_ms < earliest:
            raise InvalidReplay(
                f"{where} is at {entry.at_ms} ms, but the clock was at {earliest} ms"
            )
        if entry.at_ms >= race.due_ms:
            raise InvalidReplay(f"{where} is at {entry.at_ms} ms, when time was up")
        request = _REQUESTS[type(entry.action)](**asdict(entry.action), seq=seq)
        try:
            race.act(seat, request, entry.at_ms)
        except ApiError as refusal:
            why = "their game was over" if refusal.code == "not_playing" else refusal.message
            raise InvalidReplay(f"{where} is not allowed: {why}") from None
        if (score := race.game_of(seat).board.cards_home) != entry.score:
            raise InvalidReplay(
                f"{where} leaves {score} cards on the foundations, not {entry.score}"
            )
        earliest = entry.at_ms


def _compare(stated: Standing, played: Standing) -> None:
    # Resigning is not an action, so here such a game runs on until time is up.
    if stated.state == "resigned" and played.state == "timed_out" and played.moves < MAX_MOVES:
        played = replace(played, state="resigned")
    for field in ("name", "state", "moves", "score", "time_ms", "place"):
        said, found = getattr(stated, field), getattr(played, field)
        if said != found:
            raise InvalidReplay(
                f"the standings give {stated.name[:32]!r} the {field} {said!r}, "
                f"but the actions give {found!r}"
            )
