"""Text for a terminal or a pipe whose encoding lacks some of the signs that the game draws with."""

from functools import cache
from typing import Final

# The signs of a row are replaced together, so that no board mixes letters and pictures for suits.
_STAND_INS: Final = [
    {"♣": "C", "♦": "D", "♥": "H", "♠": "S"},
    {"░": "#", "█": "#"},
    {"←": "<-", "→": "->"},
    {"🟩": "#", "⬜": "."},
    {"·": "-"},
    {"…": "..."},
    {"↻": "r"},
    {"✓": "*"},
]


def encodable(text: str, encoding: str) -> str:
    """What has no stand-in, such as a name in another script, is written as an escape."""
    if text.isascii():
        return text
    return (
        text.translate(_stand_ins(encoding)).encode(encoding, "backslashreplace").decode(encoding)
    )


@cache
def _stand_ins(encoding: str) -> dict[int, str]:
    return {
        ord(sign): stand_in
        for row in _STAND_INS
        if not all(sign.encode(encoding, "ignore") for sign in row)
        for sign, stand_in in row.items()
    }
