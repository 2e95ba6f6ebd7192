"""Reads the player's choice while a screen waits for the server, as in the queue."""

import asyncio
from collections.abc import Callable, Container
from typing import Final

from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from samedeal_client.terminal.notation import clean_command, is_a_move
from samedeal_client.terminal.text import Line
from samedeal_client.terminal.ui.fullscreen import EXIT_KEYS, window
from samedeal_client.terminal.ui.keyboard import Keyboard

QUIT_WORDS: Final = ("q", "quit", "exit")


async def choose_by_key(draw: Callable[[int, int], list[Line]], choices: Container[str]) -> str:
    """Shows a window until one of the keys is pressed, and returns it. Ctrl-C counts as `q`."""
    keys, chosen = KeyBindings(), "q"

    @keys.add("<any>")
    def choose(event: KeyPressEvent) -> None:
        nonlocal chosen
        if (key := clean_command(event.data)) in choices:
            chosen = key
            event.app.exit()

    for key in EXIT_KEYS:
        keys.add(key)(lambda event: event.app.exit())
    await window(draw, keys).run_async()
    return chosen


async def choose_by_line(
    keyboard: Keyboard, choices: Container[str], explain: Callable[[], object]
) -> str | None:
    """Returns the first line that is a choice, or None at the end of the input."""
    while line := await keyboard.peek():
        if is_a_move(line):
            await asyncio.Event().wait()  # A move is kept for the race.
        keyboard.take()
        if (word := clean_command(line)) in choices:
            return word
        explain()
    return None
