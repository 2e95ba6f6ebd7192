"""Defines the client's errors. The text of each is fit to show to a player."""

import msgspec


class ClientError(Exception):
    pass


class BadAddress(ClientError):
    """The text is not a server's address, a race's code or a link."""


class Unreachable(ClientError):
    """Nothing answered, or the answer did not come from a Samedeal server."""


class ApiError(ClientError):
    def __init__(self, status: int, code: str, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.status, self.code, self.retry_after = status, code, retry_after

    @property
    def retryable(self) -> bool:
        return self.status == 429 or self.status >= 500


class ActionRefused(ClientError):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Closed(ClientError):
    """The connection has ended for good."""


class Replaced(Closed):
    """The same player connected again elsewhere."""


class SignedOut(Closed):
    def __init__(self) -> None:
        super().__init__("you were signed out, or banned")


class LetDown(Closed):
    """The other player of a quick match did not come. Queue again, to be at the front."""


class _ErrorBody(msgspec.Struct):
    code: str
    message: str


def error_from(server: str, status: int, body: bytes, retry_after: str) -> ApiError | Unreachable:
    try:
        error = msgspec.json.decode(body, type=_ErrorBody)
    except msgspec.DecodeError:
        return Unreachable(f"no Samedeal server answers at {server} (HTTP {status})")
    seconds = int(retry_after) if retry_after.isdecimal() else 0
    return ApiError(status, error.code, error.message, seconds)
