"""Shows the wait for a quick match, on a full screen or in line mode."""

import textwrap
import time
from datetime import datetime
from typing import Final

from samedeal_client.errors import ClientError, Replaced
from samedeal_client.matchmaking import QueueListener
from samedeal_client.models import Game
from samedeal_client.terminal.session import TerminalSession
from samedeal_client.terminal.text import Line, clock, counted, heading, say
from samedeal_client.terminal.ui.keyboard import Keyboard
from samedeal_client.terminal.ui.tasks import run_until_first_done
from samedeal_client.terminal.ui.waiting import QUIT_WORDS, choose_by_key, choose_by_line
from samedeal_client.terminal.views.ratings import own_rating

_LOOKING: Final = "Looking for an opponent. The race starts by itself."
_OFFER: Final = "Nobody yet. Wait on, or g races a ghost now: a recorded run or a bot, unrated."


async def wait_for_match(
    session: TerminalSession, games: list[Game], keyboard: Keyboard | None, notice: str
) -> str | None:
    """Returns the code of a match or of a ghost race, or None if the player leaves."""
    wait = _QueueScreen(
        games, [*filter(None, [notice]), await own_rating(session, games)], keyboard
    )
    try:
        await run_until_first_done(
            wait.in_queue(session), wait.by_lines(keyboard) if keyboard else wait.on_screen()
        )
    except Replaced as error:
        raise ClientError(f"{error} (a second player needs --name NAME)") from None
    if wait.code:
        return wait.code
    if wait.wants_ghost:
        return (await session.client.race_ghost(games[0].id)).code
    say("You left the queue.")
    return None


class _QueueScreen(QueueListener):
    def __init__(self, games: list[Game], facts: list[str], keyboard: Keyboard | None) -> None:
        self.code: str | None = None
        self.wants_ghost = False
        self._games, self._facts, self._prints = games, facts, keyboard is not None
        subject = games[0].name if len(games) == 1 else counted(len(games), "game")
        self._title, self._limit = f"{subject} · quick match", ""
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
        self.code = await session.client.find_match([game.id for game in self._games], self)

    async def by_lines(self, keyboard: Keyboard) -> None:
        say(self._title, *self._facts)
        choices, help_ = ("g", "ghost", *QUIT_WORDS), "g races a ghost, and q leaves."
        chosen = await choose_by_line(keyboard, choices, lambda: say(help_))
        self.wants_ghost = chosen in ("g", "ghost")

    async def on_screen(self) -> None:
        self.wants_ghost = await choose_by_key(self._draw, ("g", "q")) == "g"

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
