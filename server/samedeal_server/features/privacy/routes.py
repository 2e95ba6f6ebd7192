"""Serves the figures of the privacy page, from the constants by which data is removed."""

from msgspec import Struct

from samedeal_server.features.audit.queries import LINE_LIFE, REPORT_LIFE
from samedeal_server.features.evidence.mark_queries import MARK_LIFE
from samedeal_server.features.players.service import UNUSED_GUEST_LIFE
from samedeal_server.settings import Settings
from samedeal_server.web.callers import COOKIE_LIFE
from samedeal_server.web.endpoints import Routes

routes = Routes("privacy")


class Retention(Struct):
    unused_guest_days: int
    cookie_days: int
    mark_days: int | None
    """Is null if no hashes of addresses and browsers are made."""
    report_days: int
    audit_days: int
    backup_days: int | None
    """Is null if the server makes no backups by itself."""


@routes.get("/api/privacy")
async def show_retention(settings: Settings) -> Retention:
    """Returns for how many days each kind of data about a player is kept."""
    return Retention(
        unused_guest_days=UNUSED_GUEST_LIFE.days,
        cookie_days=COOKIE_LIFE.days,
        mark_days=MARK_LIFE.days if settings.fair_play else None,
        report_days=REPORT_LIFE.days,
        audit_days=LINE_LIFE.days,
        backup_days=settings.backup_days(),
    )
