"""Reads a layout from a file, and asks about one that can be read in several ways."""

import codecs
import json
import sys
from pathlib import Path
from typing import Final

from samedeal_client.client import Client
from samedeal_client.errors import ClientError
from samedeal_client.models import Deal
from samedeal_client.records import Reading
from samedeal_client.terminal.text import say
from samedeal_client.terminal.ui.keyboard import ask
from samedeal_engine.notation import MAX_LAYOUT
from samedeal_input import clean_number

_VERDICTS: Final[dict[str | None, str]] = {
    "winnable": "This layout can be won.",
    "lost": "This layout cannot be won.",
}
_UNKNOWN: Final = "The solver could not tell whether this layout can be won."
_MAX_BYTES: Final = 8 * MAX_LAYOUT
"""So many bytes are too many characters in any encoding."""


async def read_layout_file(
    client: Client, game: str, path: Path, reading: int | None
) -> tuple[Deal, str]:
    """Returns the deal, and a sentence with the solver's verdict."""
    checked = await client.check_layout(game, _text_of(path))
    if checked.readings:
        checked = await client.check_layout(game, _choose(checked.readings, reading).layout)
    return Deal(layout=checked.layout), _VERDICTS.get(checked.verdict, _UNKNOWN)


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_BYTES)
        # Windows tools save UTF-16. A character that the limit cuts in two is left out.
        text = codecs.getincrementaldecoder(json.detect_encoding(data))().decode(data)
    except OSError as error:
        raise ClientError(f"cannot read {path} ({error.strerror})") from None
    except UnicodeError:
        raise ClientError(f"{path} is not UTF-8 or UTF-16 text: save it as UTF-8") from None
    if len(text) > MAX_LAYOUT:
        raise ClientError(f"{path} is too long: a layout has at most {MAX_LAYOUT:,} characters")
    return text


def _choose(readings: list[Reading], number: int | None) -> Reading:
    if number is None:
        say("This layout can be read in more than one way.", err=True)
        for each, reading in enumerate(readings, 1):
            say("", f"{each}. {reading.label}", *reading.layout.splitlines(), err=True)
        # A pipe's next line is a move, which could pass for an answer.
        number = clean_number(ask("\nWhich do you mean")) if sys.stdin.isatty() else None
    if not number or number > len(readings):
        raise ClientError(f"choose a reading from 1 to {len(readings)}, with --reading N")
    return readings[number - 1]
