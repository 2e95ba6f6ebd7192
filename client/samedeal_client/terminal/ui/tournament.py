"""Takes a player through a tournament: its table between races, and each race as it opens."""

import asyncio
import time
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Final

import click

from samedeal_client.errors import ClientError
from samedeal_client.terminal.controller import Controller
from samedeal_client.terminal.session import TerminalSession, find_game
from samedeal_client.terminal.text import Line, counted, heading, say, wrapped
from samedeal_client.terminal.ui.fullscreen import has_screen
from samedeal_client.terminal.ui.keyboard import Keyboard
from samedeal_client.terminal.ui.play import connected, interact
from samedeal_client.terminal.ui.tasks import run_until_first_done
from samedeal_client.terminal.ui.waiting import QUIT_WORDS, choose_by_key, choose_by_line
from samedeal_client.terminal.views.pages import last_result
from samedeal_client.terminal.views.tournaments import (
    own_part,
    progress_of,
    terms_of,
    tournament_table,
)
from samedeal_client.tournaments import Tournament, unless_called_off

_NOT_PLAYED: Final = "Your last race was not played."
_ROWS_PRINTED: Final = 16
_BELL: Final = "\a"


async def play_tournament(
    session: TerminalSession,
    tournament: str,
    *,
    auto: bool,
    take_over: bool,
    watch: bool = False,
    notice: str = "",
) -> None:
    """Runs until the tournament is over or the player leaves. `notice` is shown above the table."""
    keyboard, games = None if has_screen() else Keyboard(), await session.client.games()
    names = {game.id: game.name for game in games}
    table = _TableScreen(
        session, await session.client.tournament(tournament), names, keyboard, watch
    )
    while code := await table.wait_for_race(notice):
        notice, has_left = _NOT_PLAYED, False
        with unless_called_off():
            async with connected(session, code, False, take_over, patient=True) as seat:
                if not keyboard:
                    click.echo(_BELL, nl=False)
                game = find_game(games, seat.race.game)
                controller = Controller(session, game, seat, auto, table.intro())
                await interact(controller, keyboard)
                auto, has_left = controller.auto, controller.left.is_set()
                if seat.race.status == "finished":
                    notice = last_result(seat.race, seat.you)
        say("")
        if has_left:
            break
    await table.print_outcome()


class _TableScreen:
    def __init__(
        self,
        session: TerminalSession,
        tournament: Tournament,
        games: dict[str, str],
        keyboard: Keyboard | None,
        watch: bool,
    ) -> None:
        self._session, self._tournament, self._keyboard = session, tournament, keyboard
        self._terms, self._watch = terms_of(tournament, games), watch
        self._notice = self._printed = ""
        self._visited, self._read_at = set[str](), time.monotonic()

    async def wait_for_race(self, notice: str) -> str | None:
        """Returns the code of the player's next race, or None at the end or if they leave."""
        self._notice = notice
        if not self._tournament.over:
            await run_until_first_done(
                self._session.client.tournament_until(self._tournament.id, self._update),
                self._by_lines(self._keyboard)
                if self._keyboard
                else choose_by_key(self._draw, ("q",)),
            )
        if code := self._next_race():
            self._visited.add(code)
        return code

    def intro(self) -> str:
        current = self._tournament
        return f"{self._notice} {current.name}, round {current.round} of {current.rounds}.".strip()

    async def print_outcome(self) -> None:
        with suppress(ClientError):  # The table is not followed during a race.
            self._tournament = await self._session.client.tournament(self._tournament.id)
        current, you = self._tournament, self._session.player_id
        say(current.name, *tournament_table(current, you, _ROWS_PRINTED), "", progress_of(current))
        own = current.standing_of(you)
        if current.over:
            say(*filter(None, [own_part(current, you)]))
        elif own and own.active:
            command = self._session.command("tournament", current.id)
            say(f"You are still in it, and forfeit any race that you miss. To come back: {command}")
            say("To leave it, add --withdraw.")

    def _next_race(self) -> str | None:
        code = self._tournament.your_race
        return None if self._watch or code in self._visited else code

    def _update(self, tournament: Tournament) -> bool:
        self._tournament, self._read_at = tournament, time.monotonic()
        is_done = tournament.over or self._next_race() is not None
        if self._keyboard and not is_done and (news := " ".join(self._news())) != self._printed:
            self._printed = news
            say(news)
        return is_done

    def _news(self, now: datetime | None = None) -> list[str]:
        own = "" if self._watch else own_part(self._tournament, self._session.player_id)
        return [progress_of(self._tournament, now), own]

    async def _by_lines(self, keyboard: Keyboard) -> None:
        if not self._visited:
            say(self._tournament.name, self._terms, *filter(None, [self._notice]))
        chosen = await choose_by_line(keyboard, QUIT_WORDS, self._print_table)
        if not chosen and self._watch:
            await asyncio.Event().wait()  # A spectator stays after the end of the input.

    def _print_table(self) -> None:
        say(
            *tournament_table(self._tournament, self._session.player_id, _ROWS_PRINTED), "q leaves."
        )

    def _draw(self, rows: int, columns: int) -> list[Line]:
        current = self._tournament
        lines = [heading(current.name, counted(current.entrants, "player"), columns), []]
        news = (
            self._notice,
            *self._news(current.now + timedelta(seconds=time.monotonic() - self._read_at)),
        )
        lines += [[("", f" {line}")] for line in wrapped(columns - 2, self._terms)]
        lines += [[("notice", f" {line}")] for line in wrapped(columns - 2, *news)]
        table = tournament_table(current, self._session.player_id, rows - len(lines) - 4)
        lines += [[], *([("", f" {line}")] for line in table)]
        lines += [[]] * (rows - 1 - len(lines))
        return [*lines, [("", " q leave")]]
