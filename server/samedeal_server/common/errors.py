"""The errors with which the server refuses. `docs/clients/errors.md` explains each code."""

from typing import Literal, TypeAlias

ErrorCode: TypeAlias = Literal[
    # These are sent on a socket.
    "illegal_move",
    "out_of_sequence",
    "not_playing",
    "bad_message",
    "not_seated",
    "not_host",
    "nobody_ready",
    "already_started",
    "cannot_end",
    "house_rule",
    "boards_hidden",
    # These are sent over HTTP.
    "bad_request",
    "bad_name",
    "unknown_game",
    "bad_transfer",
    "bad_password",
    "unauthorized",
    "bad_origin",
    "sealed",
    "in_play",
    "not_in_race",
    "not_practice",
    "wrong_credentials",
    "banned",
    "blocked",
    "bot_account",
    "not_invited",
    "bad_invitation",
    "not_member",
    "not_organiser",
    "not_moderator",
    "conflict_of_interest",
    "not_found",
    "method_not_allowed",
    "no_rematch",
    "no_run",
    "not_lost",
    "name_taken",
    "already_claimed",
    "not_claimed",
    "limit_reached",
    "organiser_stays",
    "not_open",
    "wrong_player",
    "already_decided",
    "too_slow",
    "too_large",
    "rate_limited",
    "internal_error",
    "server_full",
    "unavailable",
]


class ApiError(Exception):
    """Refuses a request. Whatever raises this must have changed nothing."""

    def __init__(self, code: ErrorCode, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.code: ErrorCode = code
        self.message = message
        self.retry_after = retry_after


def play_is_paused() -> ApiError:
    message = "play is paused while the server cannot store moves; clocks are stopped"
    return ApiError("unavailable", message, retry_after=1)
