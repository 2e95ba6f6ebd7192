"""Getting a lobby that is ready its deal."""

from collections.abc import Callable

from samedeal_server.features.deals.service import DealPool, Order, Payer
from samedeal_server.race.config import Dealing
from samedeal_server.race.lobby import Lobby
from samedeal_server.race.race import Race
from samedeal_server.rooms.audience import Audience


def fetch_deal(
    race: Race, lobby: Lobby, audience: Audience, pool: DealPool, try_again: Callable[[], None]
) -> Dealing | None:
    """None if the lobby is not ready, or has to wait until the pool calls `try_again`."""
    order = _order(race, audience) if lobby.can_start else None
    dealing = (race.dealing or pool.take(order)) if order else None
    race.waiting_for_deal = order is not None and dealing is None
    if order and race.waiting_for_deal:
        pool.wait(order, try_again)
    else:
        pool.stop_waiting(try_again)
    return dealing


def _order(race: Race, audience: Audience) -> Order:
    """The first player who is ready pays for the deal."""
    player, visitor = next(
        (id_, visitor)
        for id_, seat in race.seats.items()
        if seat.state == "ready" and (visitor := audience.of_player(id_))
    )
    terms = race.terms
    return Order(terms.game, terms.grade, terms.is_practice, Payer(player, visitor.address))
