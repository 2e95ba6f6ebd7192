"""Rate limits for each player and each address. A feature's own rates are in its `limits.py`.

The rates for an address leave room for a classroom of 100 behind it.
"""

import logging
import math
from collections import Counter, defaultdict
from typing import Final

from msgspec import Struct

from samedeal_server.common.clock import Clock
from samedeal_server.common.errors import ApiError

logger = logging.getLogger(__name__)

MINUTE: Final = 60
HOUR: Final = 3600
DAY: Final = 24 * HOUR

SOCKETS_PER_ADDRESS: Final = 1500  # A tab has up to three, so this is 500 people.
_MIN_SHARED_SOCKETS: Final = 10
"""A node tells the others only of the addresses that have at least this many sockets."""
_REPORT_SECONDS: Final = 10 * MINUTE


class Rate(Struct, frozen=True):
    code: str
    """The code is the key of this rate's buckets, on every node."""
    what: str
    """This phrase completes the refusal "too many ..."."""
    count: int
    seconds: int
    burst: int


class AddressRate(Rate, frozen=True):
    """A rate for one address. Reaching it is logged, since many players may share the address."""


FRAMES_PER_PLAYER: Final = Rate("frames_per_player", "frames", 20, 1, burst=120)
REQUESTS_PER_ADDRESS: Final = AddressRate(
    "requests_per_address", "requests from your address", 200, 1, burst=5000
)

Charge = tuple[Rate, str]
"""A charge names a rate, and the player or address whose bucket it is taken from."""


class Limits:
    """Holds token buckets, each kept as the time at which it will be full again.

    In a cluster every node keeps its own, and tells the others what it has spent.
    """

    def __init__(self, clock: Clock, *, enabled: bool, shared: bool = False) -> None:
        self.enabled = enabled
        self._clock, self._shared = clock, shared
        self._full_at: dict[tuple[str, str], float] = {}
        self._unshared = defaultdict[tuple[str, str], float](float)
        self._sockets = Counter[str]()
        self._sockets_elsewhere: dict[str, dict[str, int]] = {}
        self._reported_at: dict[str, float] = {}

    def wait(self, rate: Rate, key: str) -> float:
        """Returns the seconds until `key` may go ahead."""
        spare = (rate.burst - 1) * rate.seconds / rate.count
        full_at = self._full_at.get((rate.code, key), -math.inf)
        seconds = full_at - spare - self._clock.monotonic()
        if seconds <= 0:
            return 0.0
        if isinstance(rate, AddressRate):
            self.report(f'"{rate.what}"', key)
        return seconds

    def spend(self, rate: Rate, key: str) -> None:
        if self.enabled:
            self._add(rate.code, key, rate.seconds / rate.count)
            # Frames are too many to share one by one: see `share_usage`.
            if self._shared and rate is not FRAMES_PER_PLAYER:
                self._unshared[rate.code, key] += rate.seconds / rate.count

    def charge(self, *charges: Charge) -> None:
        """Spends from every bucket, or raises `rate_limited` and spends from none."""
        for rate, key in charges:
            if wait := self.wait(rate, key):
                message = f"too many {rate.what}; try again in {math.ceil(wait)} s"
                raise ApiError("rate_limited", message, retry_after=wait)
        for rate, key in charges:
            self.spend(rate, key)

    def report(self, limit: str, address: str | None) -> None:
        """Logs, at most every ten minutes, that an address or the whole server is at a limit."""
        now, topic = self._clock.monotonic(), f"{limit} {address is None}"
        if now < self._reported_at.get(topic, -math.inf) + _REPORT_SECONDS:
            return
        self._reported_at[topic] = now
        if address is None:
            logger.warning("the server has reached its limit on %s", limit)
        else:
            logger.warning(
                "the address %s has reached its limit on %s; if all players share it, as they may "
                "behind a proxy, Docker Desktop or rootless Docker, see SAMEDEAL_TRUSTED_PROXIES "
                "in docs/hosting/https.md#one-address-for-everyone",
                address,
                limit,
            )

    def forget_full(self) -> None:
        now = self._clock.monotonic()
        self._full_at = {key: at for key, at in self._full_at.items() if at > now}

    def check_sockets(self, address: str) -> None:
        elsewhere = sum(sockets.get(address, 0) for sockets in self._sockets_elsewhere.values())
        if self.enabled and self._sockets[address] + elsewhere >= SOCKETS_PER_ADDRESS:
            self.report(f"websockets ({SOCKETS_PER_ADDRESS})", address)
            message = f"your address already has {SOCKETS_PER_ADDRESS} connections"
            raise ApiError("rate_limited", message, retry_after=10)

    def count_socket(self, address: str, change: int) -> None:
        self._sockets[address] += change
        if not self._sockets[address]:
            del self._sockets[address]

    def share_usage(self, rate: Rate, key: str) -> None:
        """Shares a closing socket's usage, so that moving to another node earns no new burst."""
        used = self._full_at.get((rate.code, key), -math.inf) - self._clock.monotonic()
        if self._shared and used > 0:
            self._unshared[rate.code, key] = used

    def take_unshared(self) -> list[tuple[str, str, float]]:
        usage = [(code, key, seconds) for (code, key), seconds in self._unshared.items()]
        self._unshared.clear()
        return usage

    def busy_addresses(self) -> dict[str, int]:
        counts = self._sockets.items() if self.enabled else ()
        return {address: count for address, count in counts if count >= _MIN_SHARED_SOCKETS}

    def add_shared(
        self, peer: str, usage: list[tuple[str, str, float]], sockets: dict[str, int]
    ) -> None:
        for code, key, seconds in usage:
            # This is the whole usage, part of which may be known here.
            if code == FRAMES_PER_PLAYER.code:
                self._add(code, key, 0)
                seconds = max(0, self._clock.monotonic() + seconds - self._full_at[code, key])
            self._add(code, key, seconds)
        self._sockets_elsewhere[peer] = sockets
        if not sockets:
            del self._sockets_elsewhere[peer]

    def _add(self, code: str, key: str, seconds: float) -> None:
        full_at = self._full_at.get((code, key), -math.inf)
        self._full_at[code, key] = max(full_at, self._clock.monotonic()) + seconds
