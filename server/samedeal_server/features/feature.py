"""What a feature gives the server. Each feature's own `feature.py` fills this in."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from samedeal_server.db.hooks import Hook
from samedeal_server.web.endpoints import Routes


@dataclass(frozen=True, kw_only=True)
class Feature:
    routes: Sequence[Routes] = ()
    start: Callable[..., Awaitable[object]] | None = None
    """Runs as the server starts, and is given the services that its signature names.

    It may add periodic tasks, and clean-up to the `AsyncExitStack`. What it returns becomes a
    service, for its own routes and for the features that are mounted after it.
    """
    hooks: Sequence[Hook[Any]] = ()
