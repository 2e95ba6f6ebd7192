"""Runs a race from taking the seat to leaving it, and then any races that follow."""

import asyncio
from collections.abc import AsyncIterator, Sequence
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
from samedeal_client.terminal.views.pages import last_result
from samedeal_client.terminal.views.ratings import rating_change
from samedeal_client.terminal.views.screen import title
from samedeal_client.terminal.views.summary import print_summary

_REQUEUED: Final = "That match did not start, and no rating changed. You are back in the queue."


async def play(
    session: TerminalSession,
    game: Game,
    code: str | None,
    *,
    also_queue_for: Sequence[Game] = (),
    auto: bool = True,
    watch: bool = False,
    take_over: bool = False,
    ready: bool = False,
    intro: str = "",
) -> None:
    """Plays a race, or joins the queue if `code` is None. A ghost's lobby shows `intro`."""
    keyboard = None if has_screen() else Keyboard()
    notice, queues = "", [game, *also_queue_for]
    while True:
        from_queue = code is None
        if not (code := code or await wait_for_match(session, queues, keyboard, notice)):
            return
        try:
            async with connected(session, code, watch, take_over) as seat:
                race = seat.race
                # Every queue returns the player's unfinished match, even one of another game.
                dealt = game if race.game == game.id else await session.game(race.game)
                controller = Controller(session, dealt, seat, auto, intro)
                ready_at_once = ready or from_queue or race.traits.auto_ready
                if seat.me and race.status == "lobby" and ready_at_once:
                    seat.ready()
                await interact(controller, keyboard)
        except (LetDown, ApiError) as error:
            # A match that is called off is deleted, perhaps before this client connects.
            if isinstance(error, ApiError) and not (from_queue and error.status == 404):
                raise
            code, notice = None, _REQUEUED
            continue
        if not controller.next_code and not controller.wants_match:
            return
        code, auto, ready = controller.next_code, controller.auto, controller.wants_ready
        intro, notice = last_result(seat.race, seat.you) if controller.match_goes_on else "", ""
        say("")


@asynccontextmanager
async def connected(
    session: TerminalSession, code: str, watch: bool, take_over: bool, *, patient: bool = False
) -> AsyncIterator[Connection]:
    with ExitStack() as stack:
        if session.guest and not watch:
            is_free = stack.enter_context(session.guests.lock_seat(session.guest, code))
            if not is_free and not take_over:
                raise ClientError(
                    f"{session.guest.name} is in this race in another terminal: "
                    "add --name NAME to play as someone else, or --take-over to move here"
                )
        async with session.client.connect(code, watch=watch, patient=patient) as seat:
            yield seat


async def interact(controller: Controller, keyboard: Keyboard | None) -> None:
    """Runs until the player leaves or the race gives way to the next, and prints the outcome."""
    is_closed = False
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
        is_closed = True
    except asyncio.CancelledError:  # In line mode, Ctrl-C cancels the task.
        say(f"To come back: {_resume_command(controller)}")
        raise
    await _print_outcome(controller, is_closed)


async def _await_result(controller: Controller) -> None:
    """Returns when a match or a tournament moves on, and raises when the connection ends."""
    seat = controller.seat
    await seat.until(lambda: seat.race.status == "finished")
    if seat.race.traits.rated and seat.me:
        with suppress(ClientError):
            controller.rating = await rating_change(controller.session, seat.race, seat.me.player)
    if seat.race.tournament and seat.me:
        return
    await seat.until(lambda: controller.match_goes_on and seat.race.rematch)
    controller.next_code = seat.race.rematch


async def _print_outcome(controller: Controller, is_closed: bool) -> None:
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
    if is_closed and race.status == "lobby":
        say("This race was not played.")
        return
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
