"""A race from taking the seat to leaving it, and on through its rematches."""

import asyncio
from contextlib import ExitStack, suppress

from samedeal_client.errors import ClientError, Closed, Replaced
from samedeal_client.models import Game
from samedeal_client.terminal.fullscreen import has_screen, play_on_screen
from samedeal_client.terminal.linemode import Keyboard, play_by_lines
from samedeal_client.terminal.screen import title
from samedeal_client.terminal.sitting import Sitting
from samedeal_client.terminal.summary import print_summary
from samedeal_client.terminal.text import counted, say
from samedeal_client.terminal.visit import Visit


async def play(
    visit: Visit,
    game: Game,
    code: str,
    *,
    auto: bool = True,
    watch: bool = False,
    take_over: bool = False,
) -> None:
    keyboard = None if has_screen() else Keyboard()
    is_rematch = False
    while True:
        with ExitStack() as stack:
            if visit.guest and not watch:
                is_free = stack.enter_context(visit.guests.seat(visit.guest, code))
                if not is_free and not take_over:
                    raise ClientError(
                        f"{visit.guest.name} is in this race in another terminal: "
                        "add --name NAME to play as someone else, or --take-over to move here"
                    )
            async with visit.client.connect(code, watch=watch) as seat:
                sitting = Sitting(visit, game, seat, auto)
                if seat.me and seat.race.status == "lobby" and (is_rematch or sitting.practice):
                    seat.ready()
                await _sit(sitting, keyboard)
                await _get_up(sitting)
        if not sitting.next_code:
            return
        code, auto, is_rematch = sitting.next_code, sitting.auto, True
        say("")


async def _sit(sitting: Sitting, keyboard: Keyboard | None) -> None:
    """Until the player leaves or the connection ends for good."""
    tasks = [
        asyncio.create_task(job)
        for job in (
            play_by_lines(sitting, keyboard) if keyboard else play_on_screen(sitting),
            sitting.left.wait(),
            sitting.seat.until(lambda: False),
        )
    ]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            task.result()
    except Replaced:
        raise ClientError(
            "you joined this race somewhere else, and it goes on there (a second player needs "
            f"--name NAME). To take it back: {_way_back(sitting)} --take-over"
        ) from None
    except Closed:
        pass
    except asyncio.CancelledError:  # Ctrl-C, where there is no window to catch it.
        say(f"To come back: {_way_back(sitting)}")
        raise
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _get_up(sitting: Sitting) -> None:
    seat, visit = sitting.seat, sitting.visit
    await sitting.settle()
    race = seat.race
    if seat.online:
        # News of a result is coalesced, and may not be here yet.
        with suppress(ClientError):
            race = await visit.client.race(race.code)
    say(title(sitting))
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
