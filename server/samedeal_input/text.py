"""Removes what a keyboard or a clipboard adds to text."""

import re
import unicodedata
from itertools import takewhile
from typing import Final

MAX_TYPED: Final = 2000
"""Is the most characters that are read. Normalising a long run of accents takes quadratic time."""

# The flags of England, Scotland and Wales are a black flag followed by invisible tag characters.
_FLAG: Final = re.compile(
    "(\U0001f3f4\U000e0067\U000e0062"
    "(?:\U000e0065\U000e006e\U000e0067|\U000e0073\U000e0063\U000e0074|\U000e0077\U000e006c\U000e0073)"
    "\U000e007f)"
)
# Persian, Indic scripts, Mongolian and emoji need the first three. The last turns text backwards,
# so it is left for the server to refuse: without it, the name is not the one that its typist saw.
_KEPT_IN_NAMES: Final = "\u200c\u200d\u180e\u202e"
_LETTERS: Final = ("Lu", "Ll")  # The other categories of letter have some that show nothing.


def plain_text(typed: str) -> str:
    """Returns the text without invisible marks or wide forms, and with ASCII digits."""
    if typed.isascii():
        return typed[:MAX_TYPED].strip()
    text = _without_marks(unicodedata.normalize("NFKC", typed[:MAX_TYPED])[:MAX_TYPED])
    return "".join(str(unicodedata.decimal(each, each)) for each in text).strip()


def tidy_name(typed: str) -> str:
    """Returns the name without stray marks or spare spaces. Control characters are left in."""
    parts = _FLAG.split(typed)
    parts[::2] = [_without_marks(part, keep=_KEPT_IN_NAMES) for part in parts[::2]]
    name = unicodedata.normalize("NFC", "".join(parts).strip())
    return re.sub(r"[^\S\x00-\x1f\x85\u2028\u2029]+", " ", name)


def name_length(name: str) -> int:
    """Counts the characters of a tidy name, with a flag's tag characters as none."""
    return len(_FLAG.sub("F", name))


def labelled_name(name: str, bot_account: bool) -> str:
    """Returns a name for plain text, where `[bot]` stands before a bot account's.

    A name that itself opens with a bracket is quoted, so that it cannot pass for a label.
    """
    opening = takewhile(lambda each: unicodedata.category(each) not in _LETTERS, name)
    if any(unicodedata.category(each) == "Ps" for each in opening):
        name = f'"{name}"'
    return f"[bot] {name}" if bot_account else name


def _without_marks(text: str, keep: str = "") -> str:
    return "".join(each for each in text if unicodedata.category(each) != "Cf" or each in keep)
