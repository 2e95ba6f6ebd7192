"""Shares out the files that the process may open, of which each connection takes one."""

import logging
import sys
from typing import Final

from samedeal_server.settings import PREFIX, Settings

if sys.platform != "win32":
    import resource

logger = logging.getLogger(__name__)

MAX_METRICS_CONNECTIONS: Final = 16
_OTHER_FILES: Final = 64  # These are for the database, the solvers, Redis and the event loop.
_MAX_KEPT_FOR_HTTP: Final = 1000


def raise_file_limit(settings: Settings) -> None:
    """Raises the limit as far as is needed and allowed."""
    if sys.platform != "win32":
        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (_wanted_within(hard, settings), hard))


def warn_if_too_low(settings: Settings) -> None:
    if max_sockets(settings) < settings.max_sockets:
        logger.warning(
            "%sMAX_SOCKETS is lowered from %d to %d, since this process may open only %d files; "
            "raise the hard limit (ulimit -Hn, or LimitNOFILE under systemd) for more",
            *(PREFIX, settings.max_sockets, max_sockets(settings), _files(settings)),
        )


def max_sockets(settings: Settings) -> int:
    """Leaves some connections for HTTP, since a websocket is never dropped to make room."""
    connections = max_connections(settings)
    return min(settings.max_sockets, connections - min(connections // 8, _MAX_KEPT_FOR_HTTP))


def max_connections(settings: Settings) -> int:
    files = _files(settings)
    return files - min(_OTHER_FILES + MAX_METRICS_CONNECTIONS, files * 3 // 4)


def _files(settings: Settings) -> int:
    if sys.platform == "win32":
        return _wanted(settings)
    return _wanted_within(resource.getrlimit(resource.RLIMIT_NOFILE)[0], settings)


def _wanted_within(limit: int, settings: Settings) -> int:
    wanted = _wanted(settings)
    return wanted if limit == resource.RLIM_INFINITY else min(wanted, limit)


def _wanted(settings: Settings) -> int:
    """Allows for the few idle connections that a browser keeps beside its websocket."""
    return 4 * settings.max_sockets + 1024
