"""Hooks let a feature react to a change in the same transaction, without being imported for it.

The code that makes the change describes it as a *fact*, which is a struct. A feature registers a
query function for that type of fact. If a hook raises, the whole transaction is rolled back.

A hook runs in the database's thread, and runs again if its transaction is retried. So it may only
use its connection. To tell rooms or sockets of a change, it posts a notice.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias, TypeVar

from sqlalchemy import Connection

Fact = TypeVar("Fact")
HookFunction: TypeAlias = Callable[[Connection, Fact], None]


@dataclass(frozen=True)
class Hook(Generic[Fact]):
    fact: type[Fact]
    function: HookFunction[Fact]


class Hooks:
    def __init__(self, hooks: Iterable[Hook[Any]]) -> None:
        self._hooks = list(hooks)

    def of(self, fact: Fact) -> list[HookFunction[Fact]]:
        """Returns the functions for this fact, in the order in which features are mounted."""
        return [hook.function for hook in self._hooks if isinstance(fact, hook.fact)]

    def run(self, connection: Connection, fact: object) -> None:
        for function in self.of(fact):
            function(connection, fact)
