"""Reads codes, ids, numbers, dates and words into the one form that is stored and compared."""

import re
from datetime import date
from typing import Final

from samedeal_input.links import find_link
from samedeal_input.text import plain_text

# These Cyrillic and Greek capitals look like the Latin ones that codes are made of.
_LATIN_TWINS: Final = str.maketrans("АСНКМХУΑΗΚΜΧΥ", "ACHKMXYAHKMXY")
_WHOLE_NUMBER: Final = re.compile(
    r"""(?:[#("'“‘«]|no\.?| )*(\d+|\d{1,3}(?:[,.'’ ٬]\d{2,3})*[,.'’ ٬]\d{3})[\W_]*"""
)
_MAX_DIGITS: Final = 20
_DATE: Final = re.compile(r"\W*(\d{4})(?:(\d\d)(\d\d)|\D{1,2}(\d\d?)\D{1,2}(\d\d?))[\W日일]*")


def clean_code(typed: str) -> str:
    """Reads a race's, an invitation's, a transfer's or a recovery code, alone or in a link."""
    text = plain_text(typed)
    link = find_link(text) if "/" in text else None
    match link and (*link.path, link.fragment):
        case ("r" | "beat", code, *_) | ("clubs", "join", code, _) | ("transfer" | "invite", code):
            text = code
        case _:
            text = _last_part(text)
    after_label = text.upper().rpartition("CODE:")[2]
    return re.sub(r"[^A-Z0-9]", "", after_label.translate(_LATIN_TWINS))


def clean_id(typed: str) -> str:
    """Reads a player's, a club's or an event's id, or a seed. The id may be in a link."""
    text = plain_text(typed)
    link = find_link(text) if "/" in text else None
    match link and link.path:
        case ("players" | "clubs" | "events" | "tournaments", found, *_) | ("beat", _, found):
            return found
    return re.sub(r"[^a-z0-9]", "", _last_part(text).lower())


def clean_word(typed: str) -> str:
    """Reads a word from a list, such as a game's name, whatever its case and punctuation."""
    return re.sub(r"[\W_ʼ]", "", plain_text(typed).casefold())


def clean_number(typed: str) -> int | None:
    """Reads a whole number, such as `617`, `#11,982` or `۶۱۷`."""
    found = _WHOLE_NUMBER.fullmatch(plain_text(typed).lower())
    digits = re.sub(r"\D", "", found[1]) if found else ""
    return int(digits) if 0 < len(digits) <= _MAX_DIGITS else None


def clean_date(typed: str) -> date | None:
    """Reads a date that starts with its year. Any other order could be read in two ways."""
    found = _DATE.fullmatch(plain_text(typed))
    try:
        return date(*map(int, filter(None, found.groups()))) if found else None
    except ValueError:
        return None


def _last_part(text: str) -> str:
    """Returns the end of an address that is not a page's, which may still be a code or an id."""
    return re.split(r"[?#]", text)[0].rstrip("/").rpartition("/")[2] if "://" in text else text
