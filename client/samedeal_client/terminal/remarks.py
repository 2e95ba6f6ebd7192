"""Keeps the latest reaction and announcement, each for as long as it should be shown."""

import time
from collections.abc import Callable
from typing import Final

from samedeal_client.messages import Announcement, Reaction
from samedeal_client.terminal.names import shown_name

REACTIONS: Final = ("hello", "good luck", "wow", "oops", "well played", "good game")
_SECONDS_SHOWN: Final = {Announcement: 30, Reaction: 5}


def in_words(remark: Reaction | Announcement) -> str:
    if isinstance(remark, Announcement):
        return f"{shown_name(remark)} announces: {remark.text}"
    return f"{shown_name(remark)}: {remark.reaction.replace('_', ' ').capitalize()}!"


class Remarks:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._latest: dict[type, tuple[float, str]] = {}

    def add(self, remark: Reaction | Announcement) -> None:
        self._latest[type(remark)] = self._clock() + _SECONDS_SHOWN[type(remark)], in_words(remark)

    def current(self) -> list[str]:
        return [text for until, text in self._latest.values() if self._clock() < until]
