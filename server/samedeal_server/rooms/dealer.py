"""Getting a lobby that is ready its deal."""

from collections.abc import Callable

from samedeal_server.features.deals.service import DealPool, DealRequest, Requester
from samedeal_server.race.config import AssignedDeal
from samedeal_server.race.lobby import Lobby
from samedeal_server.race.race import Race
from samedeal_server.rooms.audience import Audience


def fetch_deal(
    race: Race, lobby: Lobby, audience: Audience, pool: DealPool, try_again: Callable[[], None]
) -> AssignedDeal | None:
    """None if the lobby is not ready, or has to wait until the pool calls `try_again`."""
    request = _request(race, audience) if lobby.can_start else None
    assigned = (race.assigned or pool.take(request)) if request else None
    race.waiting_for_deal = request is not None and assigned is None
    if request and race.waiting_for_deal:
        pool.wait(request, try_again)
    else:
        pool.stop_waiting(try_again)
    return assigned


def _request(race: Race, audience: Audience) -> DealRequest:
    """The first player who is ready pays for the deal."""
    player, client = next(
        (id_, client)
        for id_, seat in race.seats.items()
        if seat.state == "ready" and (client := audience.of_player(id_))
    )
    config = race.config
    return DealRequest(
        config.game, config.grade, config.is_practice, Requester(player, client.address)
    )
