"""Has each websocket check its heartbeat, twice in each period, by one timer for all of them.

A timer for each socket would be made anew every time. Thousands of those wait among the young
objects, and the garbage collector's next pass over them would stall every race.
"""

from collections import OrderedDict
from itertools import takewhile
from typing import Final, Protocol

from samedeal_server.common.clock import Clock

_MIN_GAP_SECONDS: Final = 0.02


class Checked(Protocol):
    def check_heartbeat(self) -> None: ...


class Heartbeats:
    def __init__(self, clock: Clock, heartbeat: float) -> None:
        self._clock, self._seconds = clock, heartbeat / 2
        self._due_at = OrderedDict[Checked, float]()
        self._has_timer = False

    def add(self, socket: Checked) -> None:
        self._due_at[socket] = self._clock.monotonic() + self._seconds
        self._set_timer()

    def discard(self, socket: Checked) -> None:
        self._due_at.pop(socket, None)

    def _set_timer(self) -> None:
        if self._due_at and not self._has_timer:
            self._has_timer = True
            seconds = next(iter(self._due_at.values())) - self._clock.monotonic()
            self._clock.call_later(max(seconds, _MIN_GAP_SECONDS), self._check_due)

    def _check_due(self) -> None:
        now, self._has_timer = self._clock.monotonic(), False
        due = list(takewhile(lambda socket: self._due_at[socket] <= now, self._due_at))
        for socket in due:
            self._due_at[socket] = now + self._seconds
            self._due_at.move_to_end(socket)
        self._set_timer()
        for socket in due:
            socket.check_heartbeat()
