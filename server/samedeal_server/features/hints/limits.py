"""The rate limits of this feature, which `docs/hosting/limits.md` lists."""

from typing import Final

from samedeal_server.common.limits import HOUR, AddressRate, Rate

HINTS_PER_PLAYER: Final = Rate("hints_per_player", "hints and analyses", 1200, HOUR, burst=60)
HINTS_PER_ADDRESS: Final = AddressRate(
    "hints_per_address", "hints and analyses for your address", 7200, HOUR, burst=600
)
