"""Proven deals waiting for a race: a shelf for each game and grade, refilled in the background.

The shelves mirror the `pooled` rows, so taking a deal needs no query. The commit that starts the
race also takes the deal's row out of the pool.
"""

import asyncio
import logging
import random
from collections import deque
from collections.abc import Callable
from typing import Final, NoReturn, Protocol

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from samedeal_engine.rules import GAMES
from samedeal_engine.solver.proof import GRADES, Grade, ProvenDeal
from samedeal_server.common.limits import DEALS_PER_ADDRESS, DEALS_PER_PLAYER, Limits
from samedeal_server.db.database import Database, StorageError
from samedeal_server.features.deals.queries import add_deal, claim_deals, open_deals
from samedeal_server.features.deals.solver_process import SolverFailed
from samedeal_server.race.config import Dealing
from samedeal_server.rooms.store.lease import Node, hold_lease

logger = logging.getLogger(__name__)

_OPEN_KEPT: Final = 200
_RETRY_AFTER: Final = 1.0


class Prover(Protocol):
    async def prove(self, game: str) -> ProvenDeal: ...

    async def close(self) -> None: ...


class Payer(Struct, frozen=True):
    """Whose allowances of fresh deals an order counts against."""

    player: str
    address: str


class Order(Struct, frozen=True):
    game: str
    grade: Grade | None = None
    practice: bool = False
    payer: Payer | None = None
    """None for the server's own orders."""


class DealPool:
    def __init__(
        self, database: Database, node: Node, prover: Prover, limits: Limits, size: int
    ) -> None:
        self._database, self._prover, self._limits, self._size = database, prover, limits, size
        self._node = node
        keys = [(game, grade) for game in GAMES for grade in GRADES]
        self._fresh = {key: list[Dealing]() for key in keys}
        self._open = {key: deque[Dealing](maxlen=_OPEN_KEPT) for key in keys}
        self._waiting: dict[Callable[[], None], Order] = {}
        self._needs_more = asyncio.Event()

    async def load(self) -> None:
        def read_shelves(connection: Connection) -> None:
            hold_lease(connection, self._node)
            for key in self._fresh:
                self._fresh[key] = claim_deals(connection, self._node.id, *key, self._size)
                self._open[key] += open_deals(connection, *key, _OPEN_KEPT)

        await self._database.write(read_shelves)

    def depth(self, game: str, grade: Grade) -> int:
        return len(self._fresh[game, grade])

    def take(self, order: Order) -> Dealing | None:
        """None if the order has to wait, for the solver or for its allowance."""
        # Hard deals come unasked only when there are no others.
        grades: tuple[Grade, ...] = (order.grade,) if order.grade else ("medium", "easy")
        shelf = max((self._fresh[order.game, grade] for grade in grades), key=len)
        if not shelf and order.grade is None:
            shelf = self._fresh[order.game, "hard"]
        allowed = self._is_allowed(order)
        if order.practice and (not allowed or len(shelf) <= self._size // 4):
            used = [deal for grade in grades for deal in self._open[order.game, grade]]
            if used:
                return random.choice(used)
            allowed &= not any(
                other.game == order.game and not other.practice and self._is_allowed(other)
                for other in self._waiting.values()
            )
        if not shelf or not allowed:
            return None
        if order.payer:
            self._limits.spend(DEALS_PER_PLAYER, order.payer.player)
            self._limits.spend(DEALS_PER_ADDRESS, order.payer.address)
        self._needs_more.set()
        return shelf.pop()

    async def next_deal(self, order: Order) -> Dealing:
        dealt: asyncio.Future[Dealing] = asyncio.get_running_loop().create_future()

        def try_again() -> None:
            if not dealt.done() and (dealing := self.take(order)):
                dealt.set_result(dealing)

        self.wait(order, try_again)
        try:
            try_again()
            return await dealt
        finally:
            self.stop_waiting(try_again)

    def put_back(self, game: str, dealing: Dealing) -> None:
        """A fresh deal that was taken and not used."""
        assert dealing.grade is not None
        self._fresh[game, dealing.grade].append(dealing)

    def wait(self, order: Order, try_again: Callable[[], None]) -> None:
        """`try_again` is called whenever `take` may succeed, until `stop_waiting`."""
        self._waiting[try_again] = order

    def stop_waiting(self, try_again: Callable[[], None]) -> None:
        self._waiting.pop(try_again, None)

    def serve_waiting(self) -> None:
        """The server's own orders first, then races, then practice."""
        by_urgency = sorted(
            self._waiting.items(), key=lambda item: (item[1].payer is not None, item[1].practice)
        )
        for try_again, _ in by_urgency:
            try_again()

    def reuse(self, game: str, dealing: Dealing) -> None:
        """Offers a deal that has been opened to later practice."""
        if dealing.fresh and dealing.grade:
            self._open[game, dealing.grade].append(replace(dealing, fresh=False))

    async def run(self) -> NoReturn:
        while True:
            self._needs_more.clear()
            game = self._neediest_game()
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
        shelf = self._fresh[game, proven.grade]
        if len(shelf) < self._size:
            shelf.append(await self._database.write(add_deal, self._node, proven))
            self.serve_waiting()

    def _neediest_game(self) -> str | None:
        """One that a race waits for, or else the one with the fewest deals, unless all are full."""
        short = [game for game in GAMES if any(self.depth(game, g) < self._size for g in GRADES)]
        for order in sorted(self._waiting.values(), key=lambda order: order.payer is None):
            if order.game in short and self._is_allowed(order):
                return order.game
        return min(short, key=lambda game: sum(self.depth(game, g) for g in GRADES), default=None)

    def _is_allowed(self, order: Order) -> bool:
        wait, payer = self._limits.wait, order.payer
        return payer is None or not (
            wait(DEALS_PER_PLAYER, payer.player) or wait(DEALS_PER_ADDRESS, payer.address)
        )
