"""Text for a terminal or a pipe whose encoding lacks the signs that the game draws with."""

import codecs
from typing import Final

_SUBSTITUTES: Final = str.maketrans("♣♦♥♠░█🟩⬜·↻✓", "CDHS###.-r*") | str.maketrans(
    {"←": "<-", "→": "->", "…": "..."}
)


def encodable(text: str, encoding: str) -> str:
    """What has no stand-in, such as a name in another script, is written as an escape."""
    if text.isascii() or codecs.lookup(encoding).name.startswith("utf"):
        return text
    return text.translate(_SUBSTITUTES).encode(encoding, "backslashreplace").decode(encoding)
