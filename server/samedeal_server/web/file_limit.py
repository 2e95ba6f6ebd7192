"""Shares out the files that the process may open, of which each connection takes one."""

import logging
import sys
from typing import Final

from msgspec.structs import replace

from samedeal_server.settings import PREFIX, Settings

if sys.platform != "win32":
    import resource

logger = logging.getLogger(__name__)

MAX_METRICS_CONNECTIONS: Final = 16
_OTHER_FILES: Final = 64  # the database, the solvers' pipes, Redis and the event loop
_MAX_KEPT_FOR_HTTP: Final = 1000


def fit_to_file_limit(settings: Settings) -> Settings:
    """Raises the limit as far as is needed and allowed, and lowers `max_sockets` to match."""
    if sys.platform != "win32":
        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (_wanted_within(hard, settings), hard))
    connections = max_connections(settings)
    max_sockets = connections - min(connections // 8, _MAX_KEPT_FOR_HTTP)
    if max_sockets >= settings.max_sockets:
        return settings
    logger.warning(
        "%sMAX_SOCKETS is lowered from %d to %d, since this process may open only %d files; "
        "raise the hard limit (ulimit -Hn, or LimitNOFILE under systemd) for more",
        *(PREFIX, settings.max_sockets, max_sockets, _files(settings)),
    )
    return replace(settings, max_sockets=max_sockets)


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
    """A browser keeps a few idle connections beside its websocket."""
    return 4 * settings.max_sockets + 1024
