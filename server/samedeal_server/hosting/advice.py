"""Hints and analyses, from a solver of their own so that they cannot starve the deal pool."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from msgspec import Struct

from samedeal_server.game.actions import Action, Draw, Move
from samedeal_server.hosting.journal import Journal
from samedeal_server.hosting.limits import ADVICE_PER_ADDRESS, ADVICE_PER_PLAYER, Limits
from samedeal_server.hosting.room import Room
from samedeal_server.hosting.solver_process import SolverFailed, SolverProcess
from samedeal_server.race.players import Player
from samedeal_server.race.problems import Problem
from samedeal_server.race.race import Race
from samedeal_server.race.record import unpack_record
from samedeal_server.race.replay import check_open
from samedeal_server.race.seat import Seat
from samedeal_server.solver.advice import Analysis
from samedeal_server.solver.search import Verdict

logger = logging.getLogger(__name__)

MOST_WAITING: Final = 32
MOST_WAITING_PER_PLAYER: Final = 2


class SeatHint(Struct):
    verdict: Verdict
    action: Move | Draw | None
    seq: int
    """The player's last action when they asked."""


class Adviser:
    def __init__(self, solver: SolverProcess, journal: Journal, limits: Limits) -> None:
        self.solver = solver
        self._journal, self._limits = journal, limits
        self._waiting: list[str] = []

    async def hint(self, room: Room, player: Player, address: str) -> SeatHint:
        race = room.race
        if not race.terms.is_practice:
            raise Problem("not_practice", "hints are for solo practice, not a race or a daily")
        seat = _seat_of(race, player)
        if seat.state != "playing":
            await self._journal.stored()
            raise Problem("not_playing", "hints are for a game that is in play")
        assert race.dealing is not None
        with self._place_in_queue(player, address):
            actions = _actions(seat)
            room.amend(Race.give_up_record)
            await self._journal.stored()
            hint = await self.solver.hint(race.terms.game, race.dealing.deal, actions)
        return SeatHint(hint.verdict, hint.action, len(actions))

    async def analysis(self, race: Race, player: Player, address: str) -> Analysis:
        seat = _seat_of(race, player)
        check_open(race)
        state = seat.state
        await self._journal.stored()
        if state not in ("resigned", "timed_out"):
            why = "you won this game" if state == "won" else "your game is not over"
            raise Problem("not_lost", f"{why}; only a lost game is analysed")
        assert race.dealing is not None
        with self._place_in_queue(player, address):
            return await self.solver.analyse(race.terms.game, race.dealing.deal, _actions(seat))

    @contextmanager
    def _place_in_queue(self, player: Player, address: str) -> Iterator[None]:
        if len(self._waiting) >= MOST_WAITING:
            raise Problem("unavailable", "the solver is busy; try again in a moment", 5)
        if self._limits.enabled and self._waiting.count(player.id) >= MOST_WAITING_PER_PLAYER:
            raise Problem("rate_limited", "the solver is still at work on your last question", 2)
        self._limits.charge((ADVICE_PER_PLAYER, player.id), (ADVICE_PER_ADDRESS, address))
        self._waiting.append(player.id)
        try:
            yield
        except SolverFailed as failure:
            logger.warning("no advice was given: %s", failure)
            raise Problem("unavailable", "the solver stopped; try again", 1) from None
        finally:
            self._waiting.remove(player.id)


def _seat_of(race: Race, player: Player) -> Seat:
    if player.id not in race.seats:
        raise Problem("not_in_race", "you have no seat in this race")
    return race.seats[player.id]


def _actions(seat: Seat) -> list[Action]:
    return [entry.action for entry in unpack_record(seat.record)]
