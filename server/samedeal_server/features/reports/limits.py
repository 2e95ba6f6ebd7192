"""The limits of this feature, which `docs/hosting/limits.md` lists."""

from typing import Final

from samedeal_server.common.limits import HOUR, AddressRate, Rate

MAX_REPORT_LENGTH: Final = 1000

REPORTS_PER_PLAYER: Final = Rate("reports_per_player", "reports", 20, HOUR, burst=10)
REPORTS_PER_ADDRESS: Final = AddressRate(
    "reports_per_address", "reports from your address", 200, HOUR, burst=200
)
VISITORS_REPORTS_PER_ADDRESS: Final = AddressRate(
    "visitors_reports_per_address", "reports by visitors from your address", 30, HOUR, burst=30
)
