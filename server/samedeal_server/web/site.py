"""What clients show of the site itself."""

from aiohttp import web
from msgspec import Struct

from samedeal_server.settings import Settings
from samedeal_server.web.endpoints import CALLERS


class Site(Struct):
    name: str
    notice: str | None
    """Is plain text. A private site shows it only to those who are admitted."""
    contact_url: str | None
    privacy_url: str | None
    private: bool
    admitted: bool
    """Says whether the caller may use the site, which anyone may unless it is private."""


async def site_for(request: web.Request, settings: Settings) -> Site:
    admitted = await request.app[CALLERS].is_admitted(request)
    return Site(
        settings.site_name,
        settings.notice if admitted else None,
        settings.contact_url,
        settings.privacy_url,
        settings.private,
        admitted,
    )
