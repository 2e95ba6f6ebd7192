"""Defines a tournament as the API sends it, and follows one through any outage."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import (
    contextmanager,
)
from datetime import datetime

from msgspec import Struct
from websockets.asyncio.client import ClientConnection as Socket

from samedeal_client.connection import Connection
from samedeal_client.errors import ApiError, Closed, Replaced, SignedOut
from samedeal_client.models import Player
from samedeal_client.reconnect import CLOSE_SIGNED_OUT, retry, stay_connected
from samedeal_client.transport import Sleep


class TournamentStanding(Struct, frozen=True):
    player: str
    name: str
    place: int
    seed: int | None
    points: int
    """In a knockout this counts the ties won."""
    wins: int
    active: bool
    """The player has neither left nor been knocked out."""
    left: str | None
    disqualified: bool
    held: bool


class TournamentSummary(Struct, frozen=True):
    id: str
    name: str
    format: str
    status: str
    games: list[str]
    organiser: Player
    entrants: int
    round: int
    rounds: int
    first_to: int | None
    starts_at: datetime | None
    paused: bool
    next_round_at: datetime | None
    entered: bool
    your_race: str | None

    @property
    def over(self) -> bool:
        return self.status in ("finished", "cancelled")


class Tournament(TournamentSummary, frozen=True):
    standings: list[TournamentStanding]
    now: datetime
    """This was the server's time when it answered."""

    def standing_of(self, player: str | None) -> TournamentStanding | None:
        return next((each for each in self.standings if each.player == player), None)


async def wait_until(
    condition: Callable[[Tournament], object],
    open_socket: Callable[[], Awaitable[Socket]],
    fetch: Callable[[], Awaitable[Tournament]],
    sleep: Sleep,
) -> Tournament:
    """Fetches the tournament whenever its socket reports a change, as each new socket does."""

    async def read(socket: Socket) -> Tournament | None:
        async for _ in socket:
            if condition(tournament := await retry(fetch, sleep)):
                return tournament
        return None

    return await stay_connected(
        await retry(open_socket, sleep),
        read=read,
        reopen=open_socket,
        on_lost=lambda: None,
        final_closes={CLOSE_SIGNED_OUT: SignedOut()},
        sleep=sleep,
    )


@contextmanager
def unless_called_off() -> Iterator[None]:
    """Ends the block quietly if its race's lobby closes or is gone, as it is after a walkover."""
    try:
        yield
    except (Replaced, SignedOut):
        raise
    except Closed:
        pass
    except ApiError as error:
        if error.status != 404:
            raise


async def play_race(seat: Connection, play: Callable[[Connection], Awaitable[object]]) -> None:
    """Gets ready, calls `play` once there is a board, and resigns a game that it leaves open."""
    if seat.race.status == "lobby":
        seat.ready()
    await seat.until(lambda: seat.playing or not seat.me or seat.me.over)
    if seat.playing:
        await play(seat)
        await seat.until(lambda: seat.settled)
    if seat.playing:
        seat.resign()
        await seat.until(lambda: seat.settled)
