"""Short codes that survive being read aloud and typed back."""

import secrets
from typing import Final

# No two of these look alike (as 0 and O, or 5 and S), and few of them rhyme.
_ALPHABET: Final = "ACDFHJKLMQRSUWXY234679"


def new_code(length: int) -> str:
    base = len(_ALPHABET)
    number = secrets.randbelow(base**length)  # One draw is made, since each releases the GIL.
    return "".join(_ALPHABET[number // base**place % base] for place in range(length))
