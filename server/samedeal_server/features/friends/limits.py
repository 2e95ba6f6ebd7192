"""The rate limits of this feature, which `docs/hosting/limits.md` lists."""

from typing import Final

from samedeal_server.common.limits import HOUR, MINUTE, AddressRate, Rate

SEARCHES_PER_PLAYER: Final = Rate("searches_per_player", "searches", 120, MINUTE, burst=60)
SEARCHES_PER_ADDRESS: Final = AddressRate(
    "searches_per_address", "searches from your address", 1200, MINUTE, burst=1200
)
FOLLOWS_PER_PLAYER: Final = Rate(
    "follows_per_player", "changes to whom you follow", 300, HOUR, burst=100
)
BLOCKS_PER_PLAYER: Final = Rate(
    "blocks_per_player", "changes to whom you block", 300, HOUR, burst=100
)
