"""Checks the name of a player, a club or an event."""

import re
import unicodedata
from typing import Final

from samedeal_input import MAX_TYPED, name_length, tidy_name
from samedeal_server.common.errors import ApiError

MAX_NAME_LENGTH: Final = 32
_BLANKS: Final = re.compile(
    "[\u115f\u1160\u2065\u2800\u3164\uffa0\ufff0-\ufffc\U0001d159\U000e0000-\U000e0fff]"
)
"""Matches characters that show nothing, though their category does not say so."""

_CONTROL_CATEGORIES: Final = ("Cc", "Cs", "Co", "Zl", "Zp")
_BACKWARDS: Final = "\u202e"


def clean_name(typed: str, longest: int = MAX_NAME_LENGTH) -> str:
    if len(typed) > MAX_TYPED:
        raise ApiError("bad_name", f"a name has at most {longest} characters, not {len(typed)}")
    name = tidy_name(typed)
    for character in name:
        if unicodedata.category(character) in _CONTROL_CATEGORIES or character == _BACKWARDS:
            raise ApiError(
                "bad_name", f"a name cannot hold the control character U+{ord(character):04X}"
            )
    if not any(_is_visible(character) for character in name):
        raise ApiError("bad_name", "a name needs at least one visible character")
    if (length := name_length(name)) > longest:
        raise ApiError("bad_name", f"a name has at most {longest} characters, not {length}")
    return name


def _is_visible(character: str) -> bool:
    category = unicodedata.category(character)
    return category[0] not in "ZM" and category != "Cf" and not _BLANKS.match(character)
