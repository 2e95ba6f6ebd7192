"""Reads the links and origins that a host types into settings."""

import re
from typing import Final

from yarl import URL

_EMAIL: Final = re.compile(r"(?:mailto:)?([^\s@:/]+@[^\s@:/]+)", re.I)
_HOST: Final = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*|[0-9a-f:]+:[0-9a-f:.]+")


def clean_link(typed: str) -> str:
    """Returns a link that is safe in a page: one to a web page or to an email address."""
    if email := _EMAIL.fullmatch(typed):
        return f"mailto:{email[1]}"
    if url := _web_address(typed):
        return str(url)
    raise ValueError("it is a web address such as https://example.org/page, or an email address")


def clean_origin(typed: str) -> str:
    """Returns the origin of a page's address, exactly as a browser sends it."""
    if url := _web_address(typed):
        return f"{url.scheme}://{url.host_port_subcomponent}"
    raise ValueError("it lists sites such as https://club.example.org, each in full, with no *")


def _web_address(typed: str) -> URL | None:
    try:
        url = URL(typed if "://" in typed else f"https://{typed}")
    except ValueError:
        return None
    is_plain = url.scheme in ("http", "https") and url.user is None and url.password is None
    return url if is_plain and _HOST.fullmatch(url.raw_host or "") else None
