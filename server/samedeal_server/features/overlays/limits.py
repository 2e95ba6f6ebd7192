"""The limits on watch keys and on the overlays that use them."""

from typing import Final

from samedeal_server.common.limits import HOUR, Rate

MAX_KEYS_PER_PLAYER: Final = 10
MAX_SOCKETS_PER_KEY: Final = 20
"""Each node counts its own. A streamer may use one key in several sources of several scenes."""
KEY_CHANGES_PER_PLAYER: Final = Rate(
    "key_changes_per_player", "changes to your overlays", 60, HOUR, burst=30
)
