"""Shows the wait for a quick match, on a full screen or in line mode."""

import asyncio
import textwrap
import time
from datetime import datetime
from typing import Final

from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from samedeal_client.errors import ClientError, Replaced
from samedeal_client.matchmaking import QueueListener
from samedeal_client.models import Game
from samedeal_client.terminal.notation import clean_command, parse_action
from samedeal_client.terminal.session import TerminalSession
from samedeal_client.terminal.text import Line, clock, counted, heading, say
from samedeal_client.terminal.ui.fullscreen import EXIT_KEYS, window
from samedeal_client.terminal.ui.keyboard import Keyboard
from samedeal_client.terminal.ui.tasks import run_until_first_done
from samedeal_client.terminal.views.ratings import own_rating

_LOOKING: Final = "Looking for an opponent. The race starts by itself."
_OFFER: Final = "Nobody yet. Wait on, or g races a ghost now: a recorded run or a bot, unrated."


async def wait_for_match(
    session: TerminalSession, game: Game, keyboard: Keyboard | None, notice: str
) -> str | None:
    """Returns the code of a match or of a ghost race, or None if the player leaves."""
    wait = _QueueScreen(game, [*filter(None, [notice]), await own_rating(session, game)], keyboard)
    try:
        await run_until_first_done(
            wait.in_queue(session), wait.by_lines(keyboard) if keyboard else wait.on_screen()
        )
    except Replaced as error:
        raise ClientError(f"{error} (a second player needs --name NAME)") from None
    if wait.code:
        return wait.code
    if wait.wants_ghost:
        return (await session.client.race_ghost(game.id)).code
    say("You left the queue.")
    return None


class _QueueScreen(QueueListener):
    def __init__(self, game: Game, facts: list[str], keyboard: Keyboard | None) -> None:
        self.code: str | None = None
        self.wants_ghost = False
        self._game, self._facts, self._prints = game, facts, keyboard is not None
        self._title, self._limit = f"{game.name} · quick match", ""
        self._online, self._offered, self._since = True, False, time.monotonic()

    def line_changed(self, online: bool) -> None:
        self._online = online
        if self._prints:
            say(_LOOKING if online else "Reconnecting…")

    def ghost_offered(self) -> None:
        self._offered = True
        if self._prints:
            say(_OFFER)

    def limit_reached(self, matches: int, until: datetime) -> None:
        self._limit = (
            f"You and another player in the queue have had {counted(matches, 'rated race')} "
            "in 24 hours, which is the limit. "
            f"You can meet again at {until.astimezone():%H:%M}. "
            "Anyone else can still be your opponent."
        )
        if self._prints:
            say(self._limit)

    async def in_queue(self, session: TerminalSession) -> None:
        self.code = await session.client.find_match(self._game.id, self)

    async def by_lines(self, keyboard: Keyboard) -> None:
        say(self._title, *self._facts)
        while line := await keyboard.peek():
            if parse_action(line, auto=False):
                await asyncio.Event().wait()  # A move is kept for the race.
            keyboard.take()
            word = clean_command(line)
            self.wants_ghost = word in ("g", "ghost")
            if self.wants_ghost or word in ("q", "quit", "exit"):
                return
            say("g races a ghost, and q leaves.")

    async def on_screen(self) -> None:
        keys = KeyBindings()

        @keys.add("<any>")
        def choose(event: KeyPressEvent) -> None:
            if (key := clean_command(event.data)) in ("g", "q"):
                self.wants_ghost = key == "g"
                event.app.exit()

        for key in EXIT_KEYS:
            keys.add(key)(lambda event: event.app.exit())
        await window(self._draw, keys).run_async()

    def _draw(self, rows: int, columns: int) -> list[Line]:
        waited = clock(int((time.monotonic() - self._since) * 1000))
        facts = f"{'waiting' if self._online else 'Reconnecting…'}  {waited}"
        paragraphs = [("", text) for text in (*self._facts, _LOOKING)]
        paragraphs += [("notice", _OFFER)] if self._offered else []
        paragraphs += [("notice", self._limit)] if self._limit else []
        lines = [heading(self._title, facts, columns, online=self._online)]
        for style, text in paragraphs:
            lines += [[], *([(style, f" {part}")] for part in textwrap.wrap(text, columns - 2))]
        lines += [[]] * (rows - 1 - len(lines))
        return [*lines, [("", " g ghost · q leave" if self._offered else " q leave")]]
