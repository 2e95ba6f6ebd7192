"""Turns whatever goes wrong in a request into `{"code", "message"}`."""

import logging
import math
from typing import Final

import msgspec
from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from samedeal_server.common.errors import ApiError, ErrorCode, play_is_paused
from samedeal_server.db.database import DatabaseUnavailable, Fenced

logger = logging.getLogger(__name__)

STATUSES: Final[dict[ErrorCode, int]] = {
    "bad_request": 400,
    "bad_name": 400,
    "unknown_game": 400,
    "bad_transfer": 400,
    "bad_password": 400,
    "unauthorized": 401,
    "bad_origin": 403,
    "sealed": 403,
    "in_play": 403,
    "not_in_race": 403,
    "not_host": 403,
    "not_practice": 403,
    "wrong_credentials": 403,
    "banned": 403,
    "blocked": 403,
    "bot_account": 403,
    "not_invited": 403,
    "bad_invitation": 403,
    "not_member": 403,
    "not_organiser": 403,
    "not_moderator": 403,
    "conflict_of_interest": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "too_slow": 408,
    "not_playing": 409,
    "no_rematch": 409,
    "no_run": 409,
    "not_lost": 409,
    "name_taken": 409,
    "already_claimed": 409,
    "not_claimed": 409,
    "limit_reached": 409,
    "organiser_stays": 409,
    "not_open": 409,
    "wrong_player": 409,
    "already_decided": 409,
    "too_large": 413,
    "rate_limited": 429,
    "internal_error": 500,
    "server_full": 503,
    "unavailable": 503,
}
_STATUS_OF_A_SOCKETS_CODE: Final = 409
"""A route may run a room's command, whose refusal says that the race's state does not allow it."""


class ErrorBody(msgspec.Struct):
    code: ErrorCode
    message: str


@web.middleware
async def answer_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except ApiError as error:
        return _answer(error)
    except (DatabaseUnavailable, Fenced):
        return _answer(play_is_paused())
    except web.HTTPNotFound:
        return _answer(ApiError("not_found", "there is nothing at this address"))
    except web.HTTPMethodNotAllowed as error:
        allowed = error.headers[hdrs.ALLOW]
        response = _answer(ApiError("method_not_allowed", f"this address takes only {allowed}"))
        response.headers[hdrs.ALLOW] = allowed
        return response
    except Exception:
        # The route's pattern is logged, since a path may hold an invitation.
        logger.exception("%s %s failed", request.method, request.match_info.route.resource)
        return _answer(ApiError("internal_error", "the server failed; its log says why"))


def _answer(error: ApiError) -> web.Response:
    response = web.Response(
        status=STATUSES.get(error.code, _STATUS_OF_A_SOCKETS_CODE),
        body=msgspec.json.encode(ErrorBody(error.code, error.message)),
        content_type="application/json",
    )
    if error.retry_after is not None:
        response.headers[hdrs.RETRY_AFTER] = str(math.ceil(error.retry_after))
    if error.code == "unauthorized":
        response.headers[hdrs.WWW_AUTHENTICATE] = "Bearer"
    return response
