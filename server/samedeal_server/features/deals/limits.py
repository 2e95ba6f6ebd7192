"""The rate limits of this feature, which `docs/hosting/limits.md` lists."""

from typing import Final

from samedeal_server.common.limits import HOUR, AddressRate, Rate

DEALS_PER_PLAYER: Final = Rate("deals_per_player", "fresh deals", 120, HOUR, burst=30)
DEALS_PER_ADDRESS: Final = AddressRate(
    "deals_per_address", "fresh deals for your address", 1800, HOUR, burst=300
)
