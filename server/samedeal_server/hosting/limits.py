"""Every per-player and per-address rate. `docs/settings.md` states them for users.

Those per address leave room for a classroom of 100 behind one.
"""

import math
from collections.abc import Hashable
from typing import Final

from msgspec import Struct

from samedeal_server.hosting.clock import Clock
from samedeal_server.race.problems import Problem

_MINUTE: Final = 60
_HOUR: Final = 3600


class Rate(Struct, frozen=True):
    what: str
    count: int
    seconds: int
    burst: int


FRAMES_PER_PLAYER: Final = Rate("frames", 20, 1, burst=120)
REQUESTS_PER_ADDRESS: Final = Rate("requests from your address", 200, 1, burst=5000)
GUESTS_PER_ADDRESS: Final = Rate("new guests from your address", 300, _HOUR, burst=300)
SIGN_INS_PER_ADDRESS: Final = Rate("sign-ins from your address", 600, _HOUR, burst=200)
CHANGES_PER_PLAYER: Final = Rate("changes to your profile", 60, _HOUR, burst=20)
RACES_PER_PLAYER: Final = Rate("new races", 600, _HOUR, burst=60)
RACES_PER_ADDRESS: Final = Rate("new races from your address", 3600, _HOUR, burst=600)
DEALS_PER_PLAYER: Final = Rate("fresh deals", 120, _HOUR, burst=30)
DEALS_PER_ADDRESS: Final = Rate("fresh deals for your address", 1800, _HOUR, burst=300)
ADVICE_PER_PLAYER: Final = Rate("hints and analyses", 1200, _HOUR, burst=60)
ADVICE_PER_ADDRESS: Final = Rate("hints and analyses for your address", 7200, _HOUR, burst=600)
REPLAYS_PER_ADDRESS: Final = Rate("replays for your address", 300, _MINUTE, burst=500)
SOCKETS_PER_ADDRESS: Final = 500

Charge = tuple[Rate, Hashable]


class Limits:
    """Token buckets, each kept as the time at which it will be full again."""

    def __init__(self, clock: Clock, *, enabled: bool) -> None:
        self.enabled = enabled
        self._clock = clock
        self._full_at: dict[tuple[str, Hashable], float] = {}

    def wait(self, rate: Rate, key: Hashable) -> float:
        """Seconds until `key` may go ahead."""
        spare = (rate.burst - 1) * rate.seconds / rate.count
        full_at = self._full_at.get((rate.what, key), -math.inf)
        return max(0.0, full_at - spare - self._clock.monotonic())

    def spend(self, rate: Rate, key: Hashable) -> None:
        if self.enabled:
            full_at = max(self._full_at.get((rate.what, key), -math.inf), self._clock.monotonic())
            self._full_at[rate.what, key] = full_at + rate.seconds / rate.count

    def charge(self, *charges: Charge) -> None:
        """Spends from every bucket, or from none."""
        for rate, key in charges:
            if wait := self.wait(rate, key):
                message = f"too many {rate.what}; try again in {math.ceil(wait)} s"
                raise Problem("rate_limited", message, retry_after=wait)
        for rate, key in charges:
            self.spend(rate, key)

    def forget_full(self) -> None:
        now = self._clock.monotonic()
        self._full_at = {key: at for key, at in self._full_at.items() if at > now}
