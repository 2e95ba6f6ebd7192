"""The open connections of one port, and how many there may be.

At a limit, the connection that has longest kept the server waiting makes room for the new one. So
silent connections never keep a working client out, even one that shares their address. A new
connection is refused only if all the others are websockets or have a request in progress.
"""

from collections import Counter, OrderedDict, defaultdict
from typing import Final, Protocol

from samedeal_server.common.limits import Limits
from samedeal_server.settings import Network
from samedeal_server.web.addresses import is_in, limit_key, parse_address

MAX_CONNECTIONS_PER_ADDRESS: Final = 2000

_TOTAL: Final = ""


class Connection(Protocol):
    def drop(self) -> None: ...


class Connections:
    def __init__(self, max_total: int, limits: Limits, proxies: list[Network]) -> None:
        self._max_total, self._limits, self._proxies = max_total, limits, proxies
        self._max_per_address = min(MAX_CONNECTIONS_PER_ADDRESS, max_total * 3 // 4)
        self._groups: dict[Connection, tuple[str, ...]] = {}
        """A connection counts in the total, and for its address if that has a limit."""
        self._counts = Counter[str]()
        self._waiting = defaultdict[str, OrderedDict[Connection, None]](OrderedDict)

    def __len__(self) -> int:
        return len(self._groups)

    def admit(self, connection: Connection, peer: str) -> bool:
        address = parse_address(peer)
        groups: tuple[str, ...] = (_TOTAL,)
        # A proxy's connections are those of many people, who are known only by their requests.
        if self._limits.enabled and not is_in(address, self._proxies):
            groups = (limit_key(address), _TOTAL)
        if not all(self._make_room(group) for group in groups):
            return False
        self._groups[connection] = groups
        self._counts.update(groups)
        return True

    def remove(self, connection: Connection) -> None:
        self.stop_waiting(connection)
        for group in self._groups.pop(connection, ()):
            self._counts[group] -= 1
            if not self._counts[group]:
                del self._counts[group], self._waiting[group]

    def start_waiting(self, connection: Connection) -> None:
        for group in self._groups.get(connection, ()):
            self._waiting[group][connection] = None

    def stop_waiting(self, connection: Connection) -> None:
        for group in self._groups.get(connection, ()):
            self._waiting[group].pop(connection, None)

    def _make_room(self, group: str) -> bool:
        limit = self._max_total if group == _TOTAL else self._max_per_address
        if self._counts[group] < limit:
            return True
        self._limits.report(f"connections ({limit})", None if group == _TOTAL else group)
        longest_waiting = next(iter(self._waiting[group]), None)
        if longest_waiting is None:
            return False
        self.remove(longest_waiting)
        longest_waiting.drop()
        return True
