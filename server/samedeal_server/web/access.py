"""Says which requests a private site answers to anyone. It refuses all the rest of its API."""

from typing import Final

from aiohttp import web

from samedeal_server.common.errors import ApiError

OPEN_ROUTES: Final = frozenset(
    {
        # The entrance needs these.
        ("GET", "/api/games"),
        ("GET", "/api/privacy"),
        ("POST", "/api/players"),  # It makes a guest only with an invitation.
        ("POST", "/api/me/admission"),
        # These sign in and out.
        ("GET", "/api/session"),
        ("POST", "/api/session"),
        ("DELETE", "/api/session"),
        ("POST", "/api/tokens"),
        ("POST", "/api/me/transfer"),
        ("POST", "/api/me/password"),
        ("POST", "/api/me/recovery-code"),
        ("DELETE", "/api/me/tokens"),
        ("DELETE", "/api/me/other-tokens"),
        # A player's data stays theirs.
        ("GET", "/api/me/export"),
        ("POST", "/api/me/delete"),
        ("GET", "/api/me/club-handovers"),  # It is shown before a deletion.
        # Its watch key holds only while its maker is admitted.
        ("GET", "/ws/overlay"),
        ("GET", "/static/{path}"),
        ("GET", "/healthz"),
        ("GET", "/readyz"),
    }
)


def is_open(request: web.Request) -> bool:
    resource = request.match_info.route.resource
    method = "GET" if request.method == "HEAD" else request.method
    return resource is not None and (method, resource.canonical) in OPEN_ROUTES


def not_invited() -> ApiError:
    return ApiError("not_invited", "this site is private: you need an invitation, or to sign in")
