"""Short codes that survive being read aloud and typed back."""

import re
import secrets
from typing import Final

# Without the characters that look alike (0 O, 1 I, 5 S, 8 B) and most of those that rhyme.
_ALPHABET: Final = "ACDFHJKLMQRSUWXY234679"


def new_code(length: int) -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(length))


def clean_code(typed: str) -> str:
    return re.sub(r"[^A-Z0-9]", "", typed.upper())


def end_of_link(typed: str) -> str:
    """The code or id that a pasted link ends in. One that is typed alone stays as it is."""
    return re.split(r"[?#]", typed)[0].strip().rstrip("/").rpartition("/")[2]
