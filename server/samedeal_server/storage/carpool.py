"""Small queries that come in crowds, such as sign-ins after a restart, share a transaction.

For one of them the trip to a thread, BEGIN and COMMIT cost more than the query does.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any, Concatenate, Final, ParamSpec, TypeAlias, TypeVar

from sqlalchemy import Connection

P = ParamSpec("P")
T = TypeVar("T")
_Query: TypeAlias = Callable[[Connection], Any]
_Rider: TypeAlias = tuple[_Query, asyncio.Future[Any]]

_SEATS: Final = 12  # few enough that the journal's next commit is not kept waiting


class Carpool:
    def __init__(self, run: Callable[[_Query], Awaitable[Any]], final: type[Exception]) -> None:
        """After a `final` error it is unknown whether a transaction was committed."""
        self._run, self._final = run, final
        self._waiting = deque[_Rider]()
        self._driver: asyncio.Task[None] | None = None

    async def __call__(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        answer: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((lambda c: query(c, *args, **kwargs), answer))
        if self._driver is None or self._driver.done():
            self._driver = asyncio.create_task(self._drive())
        return await answer

    async def _drive(self) -> None:
        while self._waiting:
            next_up = (self._waiting.popleft() for _ in range(min(_SEATS, len(self._waiting))))
            if riders := [rider for rider in next_up if not rider[1].cancelled()]:
                await self._take(riders)

    async def _take(self, riders: list[_Rider]) -> None:
        try:
            results = await self._run(lambda c: [query(c) for query, _ in riders])
        except Exception as error:
            if len(riders) > 1 and not isinstance(error, self._final):
                for rider in riders:  # all were rolled back, and only one may be at fault
                    await self._take([rider])
                return
            for _, answer in riders:
                if not answer.done():
                    answer.set_exception(error)
        else:
            for (_, answer), result in zip(riders, results, strict=True):
                if not answer.done():
                    answer.set_result(result)
