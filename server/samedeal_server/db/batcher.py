"""Runs many small queries in one transaction, such as the sign-ins that follow a restart.

For a small query, the switch to a thread, BEGIN and COMMIT cost more than the query does. So
requests wait in a queue, and one task runs them in batches. A query that is written for many keys
at once shares its statements too. If a batch fails, each of its requests is run again alone.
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

_SEATS: Final = 16  # A larger batch would keep the journal's next commit waiting.
_SPACING: Final = 0.02
_BREATHER: Final = 0.002
"""Full batches are this far apart, which leaves the event loop free for moves."""
_BURST: Final = 50
"""This many partial batches may run without `_SPACING`, so that only heavy load has to wait."""


class _Rider(NamedTuple):
    query: Callable[[Connection, list[Any]], Sequence[Any]]
    key: Any
    answer: asyncio.Future[Any]


class QueryBatcher:
    def __init__(
        self, run: Callable[[Callable[[Connection], Any]], Awaitable[Any]], final: type[Exception]
    ) -> None:
        """Takes a function that runs a transaction.

        A batch that raises `unretryable` is not run again, since it may have been committed.
        """
        self._run, self._final = run, final
        self._waiting = deque[_Rider]()
        self._driver: asyncio.Task[None] | None = None
        self._next_at = 0.0

    async def __call__(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await self.merged(_one_by_one, lambda c: query(c, *args, **kwargs))

    async def merged(self, query: Callable[[Connection, list[K]], Sequence[T]], key: K) -> T:
        """Returns the result for `key`. `query` gets a batch's keys, and returns one for each."""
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
                await asyncio.sleep(0)  # This lets the last batch's callers resume first.
                await asyncio.sleep(_BREATHER)
            next_up = (self._waiting.popleft() for _ in range(min(_SEATS, len(self._waiting))))
            if riders := [rider for rider in next_up if not rider.answer.cancelled()]:
                await self._take(riders)

    async def _take(self, riders: list[_Rider]) -> None:
        try:
            results = await self._run(partial(_results, riders))
        except Exception as error:
            if len(riders) > 1 and not isinstance(error, self._final):
                for rider in riders:  # All were rolled back, though perhaps only one is at fault.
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
