"""Who plays, and what they may be called."""

import re
import unicodedata
from typing import Final

from msgspec import Struct

from samedeal_server.race.problems import Problem

LONGEST_NAME: Final = 32
BLANKS: Final = re.compile(
    "[\u115f\u1160\u2065\u2800\u3164\uffa0\ufff0-\ufffc\U0001d159\U000e0000-\U000e0fff]"
)
"""Characters that show nothing, though their category does not say so."""

_JOINERS: Final = "\u200c\u200d"  # Persian, Indic scripts and emoji need them
_CONTROL_CATEGORIES: Final = ("Cc", "Cf", "Cs", "Co", "Zl", "Zp")


class Player(Struct, frozen=True, gc=False):
    id: str
    name: str


def clean_name(typed: str, longest: int = LONGEST_NAME) -> str:
    name = unicodedata.normalize("NFC", typed.strip())
    for character in name:
        if unicodedata.category(character) in _CONTROL_CATEGORIES and character not in _JOINERS:
            raise Problem(
                "bad_name", f"a name cannot hold the control character U+{ord(character):04X}"
            )
    name = " ".join(name.split())
    if not any(_is_visible(character) for character in name):
        raise Problem("bad_name", "a name needs at least one visible character")
    if len(name) > longest:
        raise Problem("bad_name", f"a name has at most {longest} characters, not {len(name)}")
    return name


def _is_visible(character: str) -> bool:
    category = unicodedata.category(character)
    return category[0] not in "ZM" and character not in _JOINERS and not BLANKS.match(character)
