"""Gets a deal for a lobby that is ready to start."""

from collections.abc import Callable
from typing import Protocol

from msgspec import Struct

from samedeal_engine.solver.proof import Grade
from samedeal_server.race.config import AssignedDeal
from samedeal_server.race.lobby import Lobby
from samedeal_server.race.race import Race
from samedeal_server.rooms.audience import Audience


class Requester(Struct, frozen=True):
    """The player and the address whose allowances of fresh deals a request counts against."""

    player: str
    address: str


class DealRequest(Struct, frozen=True):
    game: str
    grade: Grade | None = None
    practice: bool = False
    requester: Requester | None = None
    """The server's own requests have no requester."""


class DealSource(Protocol):
    """Supplies rooms with deals. The `deals` feature implements it."""

    def take(self, request: DealRequest) -> AssignedDeal | None: ...

    def wait(self, request: DealRequest, try_again: Callable[[], None]) -> None: ...

    def stop_waiting(self, try_again: Callable[[], None]) -> None: ...

    def reuse(self, game: str, assigned: AssignedDeal) -> None: ...


def fetch_deal(
    race: Race, lobby: Lobby, audience: Audience, pool: DealSource, try_again: Callable[[], None]
) -> AssignedDeal | None:
    """Returns the deal, or None if the lobby is not ready or must wait for `try_again`."""
    request = _request(race, audience) if lobby.can_start else None
    assigned = (race.assigned or pool.take(request)) if request else None
    race.waiting_for_deal = request is not None and assigned is None
    if request and race.waiting_for_deal:
        pool.wait(request, try_again)
    else:
        pool.stop_waiting(try_again)
    return assigned


def _request(race: Race, audience: Audience) -> DealRequest:
    """Builds the request, which is charged to the first player who is ready."""
    config = race.config
    if config.tournament:
        return DealRequest(config.game, config.grade)
    player, client = next(
        (id_, client)
        for id_, seat in race.seats.items()
        if seat.state == "ready" and (client := audience.of_player(id_))
    )
    return DealRequest(
        config.game, config.grade, config.kind_rules.is_practice, Requester(player, client.address)
    )
