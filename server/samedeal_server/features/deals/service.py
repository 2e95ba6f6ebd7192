"""Keeps proven deals ready for races, by game and grade, and refills them in the background.

The pool mirrors the `pooled` rows, so taking a deal needs no query. The commit that starts the race
also takes the deal's row out of the pool.
"""

import asyncio
import logging
import random
from collections import deque
from collections.abc import Callable
from typing import Final, NoReturn, Protocol

from msgspec.structs import replace
from sqlalchemy import Connection

from samedeal_engine.rules import GAMES
from samedeal_engine.solver.proof import GRADES, Grade, ProvenDeal
from samedeal_server.common.limits import Limits
from samedeal_server.db.database import Database, StorageError
from samedeal_server.features.deals.limits import DEALS_PER_ADDRESS, DEALS_PER_PLAYER
from samedeal_server.features.deals.queries import add_deal, claim_deals, open_deals
from samedeal_server.features.deals.solver_process import SolverFailed
from samedeal_server.race.config import AssignedDeal
from samedeal_server.rooms.dealer import DealRequest
from samedeal_server.rooms.store.lease import Node, hold_lease

logger = logging.getLogger(__name__)

_MAX_OPEN_DEALS: Final = 200
_RETRY_AFTER: Final = 1.0


class Prover(Protocol):
    async def prove(self, game: str) -> ProvenDeal: ...

    async def close(self) -> None: ...


class DealPool:
    def __init__(
        self, database: Database, node: Node, prover: Prover, limits: Limits, size: int
    ) -> None:
        self._database, self._prover, self._limits, self._size = database, prover, limits, size
        self._node = node
        keys = [(game, grade) for game in GAMES for grade in GRADES]
        self._fresh = {key: list[AssignedDeal]() for key in keys}
        self._open = {key: deque[AssignedDeal](maxlen=_MAX_OPEN_DEALS) for key in keys}
        self._waiting: dict[Callable[[], None], DealRequest] = {}
        self._urgent_games: list[str] = []
        self._needs_more = asyncio.Event()

    async def load(self) -> None:
        def read_deals(connection: Connection) -> None:
            hold_lease(connection, self._node)
            for key in self._fresh:
                self._fresh[key] = claim_deals(connection, self._node.id, *key, self._size)
                self._open[key] += open_deals(connection, *key, _MAX_OPEN_DEALS)

        await self._database.write(read_deals)

    def depth(self, game: str, grade: Grade) -> int:
        return len(self._fresh[game, grade])

    def take(self, request: DealRequest) -> AssignedDeal | None:
        """Returns a deal, or None if the request has to wait for the solver or a rate limit."""
        # A request that names no grade gets a hard deal only when there are no others.
        grades: tuple[Grade, ...] = (request.grade,) if request.grade else ("medium", "easy")
        deals = max((self._fresh[request.game, grade] for grade in grades), key=len)
        if not deals and request.grade is None:
            deals = self._fresh[request.game, "hard"]
        allowed = self._is_allowed(request)
        if request.practice and (not allowed or len(deals) <= self._size // 4):
            used = [deal for grade in grades for deal in self._open[request.game, grade]]
            if used:
                return random.choice(used)
            allowed &= not any(
                other.game == request.game and not other.practice and self._is_allowed(other)
                for other in self._waiting.values()
            )
        if not deals or not allowed:
            return None
        if request.requester:
            self._limits.spend(DEALS_PER_PLAYER, request.requester.player)
            self._limits.spend(DEALS_PER_ADDRESS, request.requester.address)
        self._needs_more.set()
        return deals.pop()

    async def next_deal(self, request: DealRequest) -> AssignedDeal:
        dealt: asyncio.Future[AssignedDeal] = asyncio.get_running_loop().create_future()

        def try_again() -> None:
            if not dealt.done() and (assigned := self.take(request)):
                dealt.set_result(assigned)

        self.wait(request, try_again)
        try:
            try_again()
            return await dealt
        finally:
            self.stop_waiting(try_again)

    def put_back(self, game: str, assigned: AssignedDeal) -> None:
        """Takes back a fresh deal that was not used."""
        assert assigned.grade is not None
        self._fresh[game, assigned.grade].append(assigned)

    def spare(self, game: str, count: int, *, is_urgent: bool) -> list[AssignedDeal]:
        """Gives up to `count` deals of any grade, and keeps half of a full pool, or a ninth."""
        kept = -(-self._size * len(GRADES) // (9 if is_urgent else 2))
        taken = [
            max((self._fresh[game, grade] for grade in GRADES), key=len).pop()
            for _ in range(min(count, self._total(game) - kept))
        ]
        if taken:
            self._needs_more.set()
        return taken

    def prove_first(self, games: list[str]) -> None:
        """Refills these games before others, though never while a request waits."""
        self._urgent_games = games

    def wait(self, request: DealRequest, try_again: Callable[[], None]) -> None:
        """Calls `try_again` whenever `take` may succeed, until `stop_waiting` is called."""
        self._waiting[try_again] = request

    def stop_waiting(self, try_again: Callable[[], None]) -> None:
        self._waiting.pop(try_again, None)

    def serve_waiting(self) -> None:
        """Retries the waiting requests: the server's own first, then races, then practice."""
        by_urgency = sorted(
            self._waiting.items(),
            key=lambda item: (item[1].requester is not None, item[1].practice),
        )
        for try_again, _ in by_urgency:
            try_again()

    def reuse(self, game: str, assigned: AssignedDeal) -> None:
        """Makes a deal that is no longer sealed available for practice."""
        if assigned.fresh and assigned.grade:
            self._open[game, assigned.grade].append(replace(assigned, fresh=False))

    async def run(self) -> NoReturn:
        while True:
            self._needs_more.clear()
            game = self._game_to_prove()
            if game is None:
                await self._needs_more.wait()
                continue
            try:
                await self._prove_one(game)
            except (SolverFailed, StorageError) as error:
                logger.warning("could not add a deal to the pool: %s", error)
                await asyncio.sleep(_RETRY_AFTER)

    async def _prove_one(self, game: str) -> None:
        proven = await self._prover.prove(game)
        deals = self._fresh[game, proven.grade]
        if len(deals) < self._size:
            deals.append(await self._database.write(add_deal, self._node, proven))
            self.serve_waiting()

    def _game_to_prove(self) -> str | None:
        """Returns a game that a request waits for, or else the one with the fewest deals.

        Games that are empty, or to be proved first, go before the rest. A full pool gives None.
        """
        short = [game for game in GAMES if any(self.depth(game, g) < self._size for g in GRADES)]
        for request in sorted(
            self._waiting.values(), key=lambda request: request.requester is None
        ):
            if request.game in short and self._is_allowed(request):
                return request.game
        urgent = [game for game in short if game in self._urgent_games or not self._total(game)]
        return min(urgent or short, key=self._total, default=None)

    def _total(self, game: str) -> int:
        return sum(self.depth(game, grade) for grade in GRADES)

    def _is_allowed(self, request: DealRequest) -> bool:
        wait, requester = self._limits.wait, request.requester
        return requester is None or not (
            wait(DEALS_PER_PLAYER, requester.player) or wait(DEALS_PER_ADDRESS, requester.address)
        )
