"""Short codes that survive being read aloud and typed back."""

import re
import secrets
from typing import Final

from samedeal_input import clean_code as clean_code

# No two of these look alike (as 0 and O, or 5 and S), and few of them rhyme.
_ALPHABET: Final = "ACDFHJKLMQRSUWXY234679"


def new_code(length: int) -> str:
    base = len(_ALPHABET)
    number = secrets.randbelow(base**length)  # one draw, as each lets other threads in
    return "".join(_ALPHABET[number // base**place % base] for place in range(length))


def end_of_link(typed: str) -> str:
    """The code or id that a pasted link ends in. One that is typed alone stays as it is."""
    return re.split(r"[?#]", typed)[0].strip().rstrip("/").rpartition("/")[2]
