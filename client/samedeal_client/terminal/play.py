"""A race from taking the seat to leaving it, and on through its rematches."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from typing import Final

from samedeal_client.connection import Connection
from samedeal_client.errors import ApiError, ClientError, Closed, LetDown, Replaced, SignedOut
from samedeal_client.models import Game
from samedeal_client.terminal.fullscreen import has_screen, play_on_screen
from samedeal_client.terminal.jobs import first_to_end
from samedeal_client.terminal.keyboard import Keyboard
from samedeal_client.terminal.linemode import play_by_lines
from samedeal_client.terminal.ratings import rating_change
from samedeal_client.terminal.screen import title
from samedeal_client.terminal.sitting import Sitting
from samedeal_client.terminal.summary import print_summary
from samedeal_client.terminal.text import counted, say
from samedeal_client.terminal.visit import Visit
from samedeal_client.terminal.waiting import wait_for_match

_LET_DOWN: Final = "That match did not start, and no rating changed. You are back in the queue."


async def play(
    visit: Visit,
    game: Game,
    code: str | None,
    *,
    auto: bool = True,
    watch: bool = False,
    take_over: bool = False,
    ready: bool = False,
    intro: str = "",
) -> None:
    """Without a code, it begins in the queue. `intro` is shown in a ghost's lobby."""
    keyboard = None if has_screen() else Keyboard()
    news = ""
    while True:
        from_queue = code is None
        if not (code := code or await wait_for_match(visit, game, keyboard, news)):
            return
        try:
            async with _seated(visit, code, watch, take_over) as seat:
                race = seat.race
                # Any queue leads back to a match that is unfinished, whatever its game.
                dealt = game if race.game == game.id else await visit.game(race.game)
                sitting = Sitting(visit, dealt, seat, auto, intro)
                eager = ready or from_queue or race.rated or sitting.practice
                if seat.me and race.status == "lobby" and eager:
                    seat.ready()
                await _sit(sitting, keyboard)
                await _get_up(sitting)
        except (LetDown, ApiError) as error:
            # A match that is called off is deleted, perhaps before this side could hear of it.
            if isinstance(error, ApiError) and not (from_queue and error.status == 404):
                raise
            code, news = None, _LET_DOWN
            continue
        if not sitting.next_code and not sitting.wants_match:
            return
        code, auto, ready, intro, news = sitting.next_code, sitting.auto, True, "", ""
        say("")


@asynccontextmanager
async def _seated(
    visit: Visit, code: str, watch: bool, take_over: bool
) -> AsyncIterator[Connection]:
    with ExitStack() as stack:
        if visit.guest and not watch:
            is_free = stack.enter_context(visit.guests.seat(visit.guest, code))
            if not is_free and not take_over:
                raise ClientError(
                    f"{visit.guest.name} is in this race in another terminal: "
                    "add --name NAME to play as someone else, or --take-over to move here"
                )
        async with visit.client.connect(code, watch=watch) as seat:
            yield seat


async def _sit(sitting: Sitting, keyboard: Keyboard | None) -> None:
    """Until the player leaves or the connection ends for good."""
    try:
        await first_to_end(
            play_by_lines(sitting, keyboard) if keyboard else play_on_screen(sitting),
            sitting.left.wait(),
            _follow(sitting),
        )
    except Replaced:
        raise ClientError(
            "you joined this race somewhere else, and it goes on there (a second player needs "
            f"--name NAME). To take it back: {_way_back(sitting)} --take-over"
        ) from None
    except (LetDown, SignedOut):
        raise
    except Closed:
        pass
    except asyncio.CancelledError:  # Ctrl-C, where there is no window to catch it.
        say(f"To come back: {_way_back(sitting)}")
        raise


async def _follow(sitting: Sitting) -> None:
    """Raises when the connection ends."""
    seat = sitting.seat
    await seat.until(lambda: seat.race.status == "finished")
    if seat.race.rated and seat.me:
        with suppress(ClientError):
            sitting.rating = await rating_change(sitting.visit, seat.race, seat.me.player)
    await seat.until(lambda: False)


async def _get_up(sitting: Sitting) -> None:
    seat, visit = sitting.seat, sitting.visit
    await sitting.settle()
    race = seat.race
    if seat.online:
        # News of a result is coalesced, and may not be here yet.
        with suppress(ClientError):
            race = await visit.client.race(race.code)
    say(title(sitting))
    if race.rated and race.status == "lobby":
        say("The match did not start, and no rating changed.")
        return
    await print_summary(visit, race, seat.commitment or race.commitment, seat.online)
    if seat.pending:
        say(f"The server did not confirm your last {counted(len(seat.pending), 'move')}.")
    elif not seat.settled:
        say("The server did not confirm your resignation.")
    if race.status != "finished":
        me = None if seat.watch else race.standing_of(seat.you)
        clock = "Your clock is still running. " if me and me.state == "playing" else ""
        say(f"{clock}To come back: {_way_back(sitting)}")


def _way_back(sitting: Sitting) -> str:
    return sitting.visit.command("watch" if sitting.seat.watch else "join", sitting.seat.race.code)
