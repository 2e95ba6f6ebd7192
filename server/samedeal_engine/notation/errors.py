"""The ways in which a text can fail to be read."""

from msgspec import Struct

from samedeal_engine.actions import Draw, Move


class NotationError(ValueError):
    """A text cannot be read. The message is for the person who wrote it."""


class Reading(Struct, frozen=True):
    label: str
    layout: str
    """Is the canonical text, which can be read in only one way."""


class AmbiguousLayout(NotationError):
    def __init__(self, readings: list[Reading]) -> None:
        labels = ", or ".join(reading.label.lower() for reading in readings)
        super().__init__(f"this layout can be read in more than one way: {labels}")
        self.readings = readings


class IllegalSolution(NotationError):
    def __init__(self, number: int, written: str, why: str, line: list[Move | Draw]) -> None:
        super().__init__(f"move {number} ({written}) is not legal: {why}")
        self.number = number
        """Counts the moves as they were written, from 1."""
        self.written, self.why = written, why
        self.line = line
        """Holds the legal moves before it."""


def quoted(word: str) -> str:
    """Returns a part of the user's text in a form that is short, and safe in a terminal."""
    return repr(word if len(word) <= 20 else f"{word[:20]}…")
