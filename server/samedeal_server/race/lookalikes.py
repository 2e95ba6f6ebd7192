"""Whether one name could pass for another, by Unicode's table of confusable characters (UTS 39).

Letter case and likeness do not mix into one equivalence. Greek N is like Latin N and its small
letter is like v, yet n is not like v. So a name has two keys, and sharing either makes a likeness.
"""

import unicodedata
from typing import Final, NamedTuple

from confusable_homoglyphs.confusables import confusables_data

from samedeal_server.race.players import BLANKS

_UNSEEN_CATEGORIES: Final = ("Mn", "Me", "Cf", "Zs")


class NameKeys(NamedTuple):
    name_key: str
    """The same in whatever case the name is typed."""
    look_key: str
    """The same for names that look alike as they are written."""


def name_keys(name: str) -> NameKeys:
    return NameKeys(_key(name.casefold()), _key(name))


def _key(name: str) -> str:
    # A capital I is like l, so without case i must be too.
    return _skeleton(_skeleton(name).casefold()).replace("i", "l")


def _skeleton(text: str) -> str:
    text = BLANKS.sub("", text)
    for form in ("NFD", "NFKD"):
        text = unicodedata.normalize(form, text).translate(_PROTOTYPES)
    return "".join(c for c in text if unicodedata.category(c) not in _UNSEEN_CATEGORIES)


def _prototypes() -> dict[int, str]:
    """The library lists each pair both ways, so a prototype is the side with more partners."""

    def weight(text: str) -> tuple[int, int, int]:
        return len(confusables_data[text]), len(text), -ord(text[0])

    prototypes = {}
    for written, partners in confusables_data.items():
        prototype = max(written, partners[0]["c"], key=weight)
        # Right-to-left characters come between left-to-right marks.
        if len(character := written.strip("\u200e")) == 1:
            prototypes[ord(character)] = prototype.strip("\u200e")
    return prototypes


_PROTOTYPES: Final = _prototypes()
