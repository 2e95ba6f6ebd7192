"""Small queries that come in crowds, such as sign-ins after a restart, share a transaction.

For one of them the trip to a thread, BEGIN and COMMIT cost more than the query does. A query that
is written for many keys at once shares its statements too.
"""

import asyncio
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, Concatenate, Final, NamedTuple, ParamSpec, TypeVar

from sqlalchemy import Connection

P = ParamSpec("P")
K = TypeVar("K")
T = TypeVar("T")

_SEATS: Final = 16  # few enough that the journal's next commit is not kept waiting
_SPACING: Final = 0.02
_BREATHER: Final = 0.002
"""Between full trips, so that a move's way through the event loop is clear."""
_BURST: Final = 50
"""So many trips may go without `_SPACING`, so that only a crowd is made to wait."""


class _Rider(NamedTuple):
    query: Callable[[Connection, list[Any]], Sequence[Any]]
    key: Any
    answer: asyncio.Future[Any]


class QueryBatcher:
    def __init__(
        self, run: Callable[[Callable[[Connection], Any]], Awaitable[Any]], final: type[Exception]
    ) -> None:
        """After a `final` error it is unknown whether a transaction was committed."""
        self._run, self._final = run, final
        self._waiting = deque[_Rider]()
        self._driver: asyncio.Task[None] | None = None
        self._next_at = 0.0

    async def __call__(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await self.merged(_one_by_one, lambda c: query(c, *args, **kwargs))

    async def merged(self, query: Callable[[Connection, list[K]], Sequence[T]], key: K) -> T:
        """`query` gets the keys of all who ask for it together, and has a result for each."""
        answer: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Rider(query, key, answer))
        if self._driver is None or self._driver.done():
            self._driver = asyncio.create_task(self._drive())
        return await answer

    async def _drive(self) -> None:
        while self._waiting:
            if len(self._waiting) < _SEATS:
                now = asyncio.get_running_loop().time()
                self._next_at = max(self._next_at, now - _BURST * _SPACING) + _SPACING
                await asyncio.sleep(self._next_at - now)
            else:
                await asyncio.sleep(0)  # the last trip's riders go on
                await asyncio.sleep(_BREATHER)
            next_up = (self._waiting.popleft() for _ in range(min(_SEATS, len(self._waiting))))
            if riders := [rider for rider in next_up if not rider.answer.cancelled()]:
                await self._take(riders)

    async def _take(self, riders: list[_Rider]) -> None:
        try:
            results = await self._run(partial(_results, riders))
        except Exception as error:
            if len(riders) > 1 and not isinstance(error, self._final):
                for rider in riders:  # all were rolled back, and only one may be at fault
                    await self._take([rider])
                return
            for rider in riders:
                if not rider.answer.done():
                    rider.answer.set_exception(error)
        else:
            for rider, result in results:
                if not rider.answer.done():
                    rider.answer.set_result(result)


def _results(riders: list[_Rider], connection: Connection) -> list[tuple[_Rider, Any]]:
    by_query = defaultdict(list)
    for rider in riders:
        by_query[rider.query].append(rider)
    return [
        pair
        for query, group in by_query.items()
        for pair in zip(group, query(connection, [rider.key for rider in group]), strict=True)
    ]


def _one_by_one(connection: Connection, queries: list[Callable[[Connection], T]]) -> list[T]:
    return [query(connection) for query in queries]
