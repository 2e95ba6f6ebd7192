"""Runs a race from taking the seat to leaving it, and then any races that follow."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from typing import Final

from samedeal_client.connection import Connection
from samedeal_client.errors import ApiError, ClientError, Closed, LetDown, Replaced, SignedOut
from samedeal_client.models import Game
from samedeal_client.terminal.controller import Controller
from samedeal_client.terminal.session import TerminalSession
from samedeal_client.terminal.text import counted, say
from samedeal_client.terminal.ui.fullscreen import has_screen, play_on_screen
from samedeal_client.terminal.ui.keyboard import Keyboard
from samedeal_client.terminal.ui.linemode import play_by_lines
from samedeal_client.terminal.ui.queue import wait_for_match
from samedeal_client.terminal.ui.tasks import run_until_first_done
from samedeal_client.terminal.views.ratings import rating_change
from samedeal_client.terminal.views.screen import title
from samedeal_client.terminal.views.summary import print_summary

_REQUEUED: Final = "That match did not start, and no rating changed. You are back in the queue."


async def play(
    session: TerminalSession,
    game: Game,
    code: str | None,
    *,
    auto: bool = True,
    watch: bool = False,
    take_over: bool = False,
    ready: bool = False,
    intro: str = "",
) -> None:
    """Plays a race, or joins the queue if `code` is None. A ghost's lobby shows `intro`."""
    keyboard = None if has_screen() else Keyboard()
    notice = ""
    while True:
        from_queue = code is None
        if not (code := code or await wait_for_match(session, game, keyboard, notice)):
            return
        try:
            async with _connected(session, code, watch, take_over) as seat:
                race = seat.race
                # Every queue returns the player's unfinished match, even one of another game.
                dealt = game if race.game == game.id else await session.game(race.game)
                controller = Controller(session, dealt, seat, auto, intro)
                ready_at_once = ready or from_queue or race.traits.auto_ready
                if seat.me and race.status == "lobby" and ready_at_once:
                    seat.ready()
                await _interact(controller, keyboard)
                await _print_outcome(controller)
        except (LetDown, ApiError) as error:
            # A match that is called off is deleted, perhaps before this client connects.
            if isinstance(error, ApiError) and not (from_queue and error.status == 404):
                raise
            code, notice = None, _REQUEUED
            continue
        if not controller.next_code and not controller.wants_match:
            return
        code, auto, ready, intro, notice = controller.next_code, controller.auto, True, "", ""
        say("")


@asynccontextmanager
async def _connected(
    session: TerminalSession, code: str, watch: bool, take_over: bool
) -> AsyncIterator[Connection]:
    with ExitStack() as stack:
        if session.guest and not watch:
            is_free = stack.enter_context(session.guests.lock_seat(session.guest, code))
            if not is_free and not take_over:
                raise ClientError(
                    f"{session.guest.name} is in this race in another terminal: "
                    "add --name NAME to play as someone else, or --take-over to move here"
                )
        async with session.client.connect(code, watch=watch) as seat:
            yield seat


async def _interact(controller: Controller, keyboard: Keyboard | None) -> None:
    """Runs until the player leaves or the connection ends for good."""
    try:
        await run_until_first_done(
            play_by_lines(controller, keyboard) if keyboard else play_on_screen(controller),
            controller.left.wait(),
            _await_result(controller),
        )
    except Replaced:
        raise ClientError(
            "you joined this race somewhere else, and it goes on there (a second player needs "
            f"--name NAME). To take it back: {_resume_command(controller)} --take-over"
        ) from None
    except (LetDown, SignedOut):
        raise
    except Closed:
        pass
    except asyncio.CancelledError:  # In line mode, Ctrl-C cancels the task.
        say(f"To come back: {_resume_command(controller)}")
        raise


async def _await_result(controller: Controller) -> None:
    """Fetches the rating change when the race finishes, and raises when the connection ends."""
    seat = controller.seat
    await seat.until(lambda: seat.race.status == "finished")
    if seat.race.traits.rated and seat.me:
        with suppress(ClientError):
            controller.rating = await rating_change(controller.session, seat.race, seat.me.player)
    await seat.until(lambda: False)


async def _print_outcome(controller: Controller) -> None:
    seat, session = controller.seat, controller.session
    await controller.settle()
    race = seat.race
    if seat.online:
        # The server coalesces updates, so the last one may not have arrived yet.
        with suppress(ClientError):
            race = await session.client.race(race.code)
    say(title(controller))
    if race.traits.rated and race.status == "lobby":
        say("The match did not start, and no rating changed.")
        return
    await print_summary(session, race, seat.commitment or race.commitment, seat.online)
    if seat.pending:
        say(f"The server did not confirm your last {counted(len(seat.pending), 'move')}.")
    elif not seat.settled:
        say("The server did not confirm your resignation.")
    if race.status != "finished":
        me = None if seat.watch else race.standing_of(seat.you)
        clock = "Your clock is still running. " if me and me.state == "playing" else ""
        say(f"{clock}To come back: {_resume_command(controller)}")


def _resume_command(controller: Controller) -> str:
    return controller.session.command(
        "watch" if controller.seat.watch else "join", controller.seat.race.code
    )
