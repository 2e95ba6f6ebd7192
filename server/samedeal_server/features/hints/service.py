"""Hints and analyses, from a solver of their own so that they cannot starve the deal pool."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from samedeal_engine.actions import Action
from samedeal_engine.deals import Deal
from samedeal_engine.notation import purpose
from samedeal_engine.solver.advice import Analysis
from samedeal_engine.solver.search import Verdict
from samedeal_server.common.errors import ApiError
from samedeal_server.common.limits import Limits
from samedeal_server.features.deals.solver_process import SolverFailed, SolverProcess
from samedeal_server.features.hints.limits import HINTS_PER_ADDRESS, HINTS_PER_PLAYER
from samedeal_server.features.replays.rules import check_open
from samedeal_server.race.race import Race
from samedeal_server.race.record import unpack_record
from samedeal_server.race.seat import Player, Seat
from samedeal_server.rooms.commands import FindKnownHint, KeepHintedLine, OpenForHint
from samedeal_server.rooms.hints import SeatHint
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.router import RoomRouter

logger = logging.getLogger(__name__)

MAX_WAITING: Final = 32
MAX_WAITING_PER_PLAYER: Final = 2


class HintService:
    def __init__(
        self, solver: SolverProcess, rooms: Rooms, router: RoomRouter, limits: Limits
    ) -> None:
        self.solver = solver
        self._rooms, self._router, self._limits = rooms, router, limits
        self._waiting: list[str] = []

    async def hint(self, code: str, player: Player, address: str) -> SeatHint:
        """Returns a hint. Only one that needs a search waits for the solver and is rate-limited."""
        if known := (await self._router.run(FindKnownHint(code, player))).hint:
            return known
        with self.place_in_queue(player.id, address):
            await self._router.run(OpenForHint(code, player))
            race = await self._rooms.stored_race(code)
            assert race.assigned is not None
            seat = race.seat_of(player)
            actions = _actions(seat)
            hint = await self.solver.hint(race.config.game, race.assigned.deal, actions)
        if hint.line is not None:
            await self._router.run(KeepHintedLine(code, hint.line))
        reason = purpose(race.rules, race.game_of(seat).board, hint.action) if hint.action else None
        return SeatHint(hint.verdict, hint.action, len(actions), reason)

    async def analysis(self, race: Race, player: Player, address: str) -> Analysis:
        seat = race.seat_of(player)
        check_open(race)
        if seat.state not in ("resigned", "timed_out"):
            why = "you won this game" if seat.state == "won" else "your game is not over"
            raise ApiError("not_lost", f"{why}; only a lost game is analysed")
        assert race.assigned is not None
        with self.place_in_queue(player.id, address):
            return await self.solver.analyse(race.config.game, race.assigned.deal, _actions(seat))

    async def verdict(self, game: str, deal: Deal, player: Player, address: str) -> Verdict:
        """Says whether a deal can be won."""
        with self.place_in_queue(player.id, address):
            return (await self.solver.hint(game, deal, [])).verdict

    @contextmanager
    def place_in_queue(self, asker: str, address: str) -> Iterator[None]:
        """Admits one question for `solver`, from a player's id or a visitor's address."""
        if len(self._waiting) >= MAX_WAITING:
            raise ApiError("unavailable", "the solver is busy; try again in a moment", 5)
        if self._limits.enabled and self._waiting.count(asker) >= MAX_WAITING_PER_PLAYER:
            raise ApiError("rate_limited", "the solver is still at work on your last question", 2)
        self._limits.charge((HINTS_PER_PLAYER, asker), (HINTS_PER_ADDRESS, address))
        self._waiting.append(asker)
        try:
            yield
        except SolverFailed as failure:
            logger.warning("no hint or analysis was given: %s", failure)
            raise ApiError("unavailable", "the solver stopped; try again", 1) from None
        finally:
            self._waiting.remove(asker)


def _actions(seat: Seat) -> list[Action]:
    return [entry.action for entry in unpack_record(seat.record)]
