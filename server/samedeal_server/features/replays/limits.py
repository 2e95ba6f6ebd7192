"""The rate limits of this feature, which `docs/hosting/limits.md` lists."""

from typing import Final

from samedeal_server.common.limits import MINUTE, AddressRate

REPLAYS_PER_ADDRESS: Final = AddressRate(
    "replays_per_address", "replays for your address", 300, MINUTE, burst=500
)
