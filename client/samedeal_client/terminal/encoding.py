"""Adapts text to an output encoding that lacks the symbols that the game draws with."""

import codecs
from typing import Final

_SUBSTITUTES: Final = str.maketrans("♣♦♥♠░█🟩⬜·↻✓", "CDHS###.-r*") | str.maketrans(
    {"←": "<-", "→": "->", "…": "..."}
)


def encodable(text: str, encoding: str) -> str:
    """Replaces symbols with ASCII, and escapes any other character that the encoding lacks."""
    if text.isascii() or codecs.lookup(encoding).name.startswith("utf"):
        return text
    return text.translate(_SUBSTITUTES).encode(encoding, "backslashreplace").decode(encoding)
