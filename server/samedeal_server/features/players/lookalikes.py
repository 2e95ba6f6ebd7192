"""Tells whether one name could pass for another, by Unicode's confusable characters (UTS 39).

Letter case and likeness do not mix into one equivalence: `Lan` is `lan`, which looks like `Ian`,
yet `Lan` and `Ian` are two names. So a name has two keys, and names that share either are alike.
Keys are stored, so they come from a table that never changes, and not from Python's Unicode data,
which does. `tools/make_name_table.py` explains the table.
"""

import json
import re
from importlib.resources import files
from typing import Final, NamedTuple

_TABLE: Final = json.loads((files("samedeal_server.migrations") / "name_table_1.json").read_bytes())
_IGNORED: Final = re.compile(f"[{_TABLE['ignored']}]")
_MARKED: Final = re.compile(f"([^{_TABLE['marks']}]?)([{_TABLE['marks']}]+)")
_FRAGMENTS: Final = [
    {ord(character): row[column] for row in _TABLE["fragments"] for character in row[2]}
    for column in (0, 1)
]


class NameKeys(NamedTuple):
    name_key: str
    """Is the same in whatever letter case the name is typed."""
    look_key: str
    """Is the same for names that look alike as they are written."""


def name_keys(name: str) -> NameKeys:
    """Returns the keys of a name that has been through `tidy_name`."""
    seen = _MARKED.sub(_with_own_marks, _IGNORED.sub("", name))
    return NameKeys(*(seen.translate(fragments) or name for fragments in _FRAGMENTS))


def _with_own_marks(marked: re.Match[str]) -> str:
    """Keeps each mark once, in sorted order, and only on a letter from its own part of Unicode."""
    letter, marks = marked.groups()
    own = {mark for mark in marks if letter and ord(mark) >> 8 == ord(letter) >> 8}
    return letter + "".join(sorted(own))
