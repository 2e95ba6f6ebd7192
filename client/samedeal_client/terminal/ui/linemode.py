"""Plays a race by reading lines and printing their outcomes, for pipes and screen readers."""

from typing import Final

from samedeal_client.messages import Announcement, Message, Reaction, Snapshot
from samedeal_client.terminal.controller import Controller
from samedeal_client.terminal.notation import is_a_move
from samedeal_client.terminal.remarks import in_words
from samedeal_client.terminal.text import plain, say
from samedeal_client.terminal.ui.keyboard import Keyboard
from samedeal_client.terminal.views.screen import (
    body,
    deadline_warning,
    host_offer,
    last_call_warning,
    title,
)
from samedeal_client.terminal.views.standings import names_in, state_in_words
from samedeal_client.terminal.views.terms import match_in_words

_ROWS: Final = 120
_COLUMNS: Final = 80


async def play_by_lines(controller: Controller, keyboard: Keyboard) -> None:
    """Plays until the input ends. A spectator stays until the end of the race."""
    seat = controller.seat
    came_to_watch = seat.me is None
    say(title(controller))
    _show(controller)
    seat.listeners.append(_EventPrinter(controller))
    while line := await keyboard.peek():
        if seat.me and not seat.board and not seat.me.over and is_a_move(line):
            if seat.race.status == "lobby":
                seat.ready()
            await seat.until(lambda: seat.race.status == "finished" or seat.board or not seat.me)
        keyboard.take()
        seq = seat.seq
        await controller.handle(line)
        await seat.until(lambda: seat.settled)
        if controller.page or seat.seq != seq:
            _show(controller)
        controller.page = None
        _show_notice(controller)
        if controller.left.is_set():
            return
    if came_to_watch and not seat.me:
        await seat.until(lambda: seat.race.status == "finished")


class _EventPrinter:
    """Prints the changes that no typed line caused."""

    def __init__(self, controller: Controller) -> None:
        self._sitting = controller
        self._states = {each.player: each.state for each in controller.seat.race.standings}
        self._online, self._warned, self._offer = True, False, ""
        self._has_deadline = False
        self._match = self._match_in_words()
        self._print_offer()
        self._print_deadline()

    def __call__(self, message: Message | None) -> None:
        seat = self._sitting.seat
        if self._online != seat.online:
            self._online = seat.online
            say("Connected again." if seat.online else "Reconnecting…")
        for each in seat.race.standings:
            if self._states.get(each.player) != each.state:
                self._states[each.player] = each.state
                say(f"{names_in(seat.race)[each.player]}: {state_in_words(each)}")
        if not self._warned and (warning := last_call_warning(self._sitting)):
            self._warned = True
            say(warning)
        self._print_offer()
        self._print_deadline()
        if self._match != (match := self._match_in_words()):
            self._match = match
            say(*match)
        if isinstance(message, Reaction | Announcement) and not self._sitting.session.muted:
            say(in_words(message))
        if isinstance(message, Snapshot) and message.board:
            _show(self._sitting)
        _show_notice(self._sitting)

    def _print_offer(self) -> None:
        before, self._offer = self._offer, host_offer(self._sitting)
        if self._offer and self._offer != before:
            say(self._offer)

    def _match_in_words(self) -> list[str]:
        return match_in_words(self._sitting.seat.race, self._sitting.seat.you)

    def _print_deadline(self) -> None:
        warning = deadline_warning(self._sitting)
        if warning and not self._has_deadline:
            say(warning)
        self._has_deadline = bool(warning)


def _show(controller: Controller) -> None:
    say(*map(plain, body(controller, _ROWS, _COLUMNS)), "")


def _show_notice(controller: Controller) -> None:
    if controller.notice:
        say(*controller.notice[1].splitlines())
        controller.notice = None
