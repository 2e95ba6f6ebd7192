"""Escapes the passwords that people paste into the URLs of PostgreSQL and Redis.

A URL parser that meets a bare `@`, `/`, `?` or `#` takes the rest of the password for a host, a
port or a name, and errors then print it. So a password is escaped before any parser sees it.
"""

import re
from typing import Final
from urllib.parse import quote, unquote

ESCAPES: Final = "in a password, write @ as %40, / as %2F, ? as %3F, & as %26 and % as %25"

_OPTION: Final = r"[?&][a-z_]{4,}="
# This finds HOST/NAME&password=a and ?sslmode=require?password=a, where the password would be read
# as part of another value.
_MISPLACED_PASSWORD: Final = r"^[^?]*password=|\?(?!(ssl)?password=)[^&]*=[^&]*password="
_WITH_PASSWORD: Final = re.compile(r"\w:/.*(@|password=)", re.DOTALL | re.IGNORECASE)


class AmbiguousURL(ValueError):
    def __init__(self) -> None:
        super().__init__(f"the URL is ambiguous; {ESCAPES}")


def escape_password(url: str) -> str:
    """Returns the URL with its password percent-encoded. What is encoded already stays so."""
    if not url.isprintable() or "\0" in unquote(url):
        raise AmbiguousURL
    if re.search(_MISPLACED_PASSWORD, url.rpartition("@")[2]):
        raise AmbiguousURL
    scheme, separator, rest = url.partition("://")
    credentials, at, place = rest.rpartition("@")
    user, _, password = credentials.partition(":")
    is_in_path = rest.startswith("/") and not password
    if not at or is_in_path or re.search(_OPTION, user):
        return url  # Any @ is past the host, as in HOST/NAME?password=a@b.
    if re.search(r"[/?#]", user) or re.search(rf"@.*[/?]|{_OPTION}", credentials):
        raise AmbiguousURL  # The host may as well come before the last @.
    login = f"{user}:{quote(password, safe='%')}" if password else credentials
    return f"{scheme}{separator}{login}@{place}"


def may_hold_password(text: str) -> bool:
    return _WITH_PASSWORD.search(text) is not None
