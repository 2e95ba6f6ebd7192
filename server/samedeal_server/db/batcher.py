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

_BATCH_SIZE: Final = 16  # A larger batch would keep the journal's next commit waiting.
_SPACING: Final = 0.02
"""Partial batches are this many seconds apart on average, so that requests can gather."""
_FULL_BATCH_GAP: Final = 0.002
"""Full batches are this far apart, which leaves the event loop free for moves."""
_BURST: Final = 50
"""This many partial batches may run without `_SPACING`, so that only heavy load has to wait."""


class _Request(NamedTuple):
    query: Callable[[Connection, list[Any]], Sequence[Any]]
    key: Any
    future: asyncio.Future[Any]


class QueryBatcher:
    def __init__(
        self,
        transact: Callable[[Callable[[Connection], Any]], Awaitable[Any]],
        unretryable: type[Exception],
    ) -> None:
        """Takes a function that runs a transaction.

        A batch that raises `unretryable` is not run again, since it may have been committed.
        """
        self._transact, self._unretryable = transact, unretryable
        self._waiting = deque[_Request]()
        self._task: asyncio.Task[None] | None = None
        self._next_at = 0.0

    async def __call__(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await self.merged(_one_by_one, lambda c: query(c, *args, **kwargs))

    async def merged(self, query: Callable[[Connection, list[K]], Sequence[T]], key: K) -> T:
        """Returns the result for `key`. `query` gets a batch's keys, and returns one for each."""
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Request(query, key, future))
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._run_batches())
        return await future

    async def _run_batches(self) -> None:
        while self._waiting:
            if len(self._waiting) < _BATCH_SIZE:
                now = asyncio.get_running_loop().time()
                self._next_at = max(self._next_at, now - _BURST * _SPACING) + _SPACING
                await asyncio.sleep(self._next_at - now)
            else:
                await asyncio.sleep(0)  # This lets the last batch's callers resume first.
                await asyncio.sleep(_FULL_BATCH_GAP)
            taken = (self._waiting.popleft() for _ in range(min(_BATCH_SIZE, len(self._waiting))))
            if batch := [request for request in taken if not request.future.cancelled()]:
                await self._run_batch(batch)

    async def _run_batch(self, batch: list[_Request]) -> None:
        try:
            results = await self._transact(partial(_execute, batch))
        except Exception as error:
            if len(batch) > 1 and not isinstance(error, self._unretryable):
                for request in batch:  # All were rolled back, though perhaps only one is at fault.
                    await self._run_batch([request])
                return
            for request in batch:
                if not request.future.done():
                    request.future.set_exception(error)
        else:
            for request, result in results:
                if not request.future.done():
                    request.future.set_result(result)


def _execute(batch: list[_Request], connection: Connection) -> list[tuple[_Request, Any]]:
    by_query = defaultdict(list)
    for request in batch:
        by_query[request.query].append(request)
    return [
        pair
        for query, group in by_query.items()
        for pair in zip(group, query(connection, [request.key for request in group]), strict=True)
    ]


def _one_by_one(connection: Connection, queries: list[Callable[[Connection], T]]) -> list[T]:
    return [query(connection) for query in queries]
