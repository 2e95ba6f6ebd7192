"""The rate limit of previews. Past it, a page is served with the plain preview."""

from typing import Final

from samedeal_server.common.limits import AddressRate

PREVIEWS_PER_ADDRESS: Final = AddressRate(
    "previews_per_address", "link previews for your address", 20, 1, burst=1000
)
