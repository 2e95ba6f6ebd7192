"""Finds a link to one of Samedeal's pages in whatever was pasted with it."""

import re
from typing import Final, NamedTuple
from urllib.parse import parse_qsl, unquote

from samedeal_input.text import plain_text

_ROOT: Final = (
    "(?:r|beat|daily|leaderboards|players|people|quick|clubs|events|tournaments|overlay"
    "|learn|layout|transfer|account|sign-in|invite|privacy|moderation)"
)
_PART: Final = "[a-z0-9]+(?:[-_'][a-z0-9]+)*"
_END: Final = "(?![-_'/]?[a-z0-9])"
# A server's own sub-path may hold a page's name, so the page starts at the last such name.
_PAGE: Final = re.compile(
    rf"(?<!/)/((?:clubs/{_PART}/(?=leaderboards))?"
    rf"{_ROOT}(?:/(?!{_ROOT}(?![\w-])){_PART})*){_END}",
    re.I | re.A,
)
_PAGE_WITH_CODE: Final = re.compile(r"^(r|beat|clubs/join)/([^/]+)")
# Some apps escape a link's `#`, behind which these pages have their code.
_ESCAPED_HASH: Final = re.compile(r"(/(?:invite|transfer))%23", re.I)
_SERVER: Final = re.compile(r"(\[[0-9a-f:.]+\]|[^\W_]).*", re.I)


class Link(NamedTuple):
    server: str
    """Holds the server's address as it was written, which may lack a scheme or be empty."""
    path: tuple[str, ...]
    """Names the page, such as `("r", "ACDFHJ", "watch")`. Only a code is in upper case."""
    query: dict[str, str]
    fragment: str


def find_link(typed: str) -> Link | None:
    """Returns the first link in a message, without the punctuation around it."""
    for word in re.split(r"\s+|(?=https?://)", plain_text(typed), flags=re.I):
        address, _, fragment = _ESCAPED_HASH.sub(r"\1#", word).partition("#")
        address, _, query = address.partition("?")
        address = _unescaped(address)
        if not (pages := list(_PAGE.finditer(address))):
            continue
        server = _SERVER.search(address[: pages[-1].start()])
        path = _PAGE_WITH_CODE.sub(lambda m: f"{m[1]}/{m[2].upper()}", pages[-1][1].lower())
        values = ((name, _without_ending(value)) for name, value in parse_qsl(query))
        anchor = re.match(_PART, _unescaped(fragment), re.I | re.A)
        return Link(
            server[0] if server else "",
            tuple(path.split("/")),
            {name: value for name, value in values if value},
            anchor[0] if anchor else "",
        )
    return None


def _unescaped(part: str) -> str:
    return "".join(plain_text(unquote(part)).split())


def _without_ending(value: str) -> str:
    kept = re.match(r".*[A-Za-z0-9]", plain_text(value))
    return kept[0] if kept else ""
