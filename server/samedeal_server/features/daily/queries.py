"""Enters players for the daily in batches, because thousands may enter in the same second."""

from msgspec import Struct
from sqlalchemy import Connection

from samedeal_server.features.challenges.queries import current_daily
from samedeal_server.race.config import ATTEMPT_SECONDS, RaceConfig
from samedeal_server.rooms.store.new_races import Placement, RaceToAdd, add_races, attempts_of


class DailyEntrant(Struct, frozen=True):
    game: str
    player_id: str
    placement: Placement


def enter_dailies(
    connection: Connection, entrants: list[DailyEntrant]
) -> list[tuple[str, bool] | None]:
    """Returns each entrant's race code and whether it is new, or None if the daily is not open.

    A batch is one transaction, so nobody enters a challenge that has just closed.
    """
    placement = entrants[-1].placement
    codes: dict[tuple[str, str], str] = {}
    wanted: dict[tuple[str, str], RaceToAdd] = {}
    for game in sorted({entrant.game for entrant in entrants}):
        daily = current_daily(connection, game, placement.now)
        if daily is None:
            continue
        player_ids = [entrant.player_id for entrant in entrants if entrant.game == game]
        earlier = attempts_of(connection, daily.challenge.id, player_ids)
        for id_ in player_ids:
            if id_ in earlier:
                codes[game, id_] = earlier[id_]
            else:
                config = RaceConfig(
                    kind="daily",
                    game=game,
                    host=id_,
                    seats=1,
                    time_limit=ATTEMPT_SECONDS,
                    challenge=daily.challenge,
                )
                wanted[game, id_] = RaceToAdd(config, daily.assigned, reserved_for=(id_,))
    if wanted:
        added = add_races(connection, list(wanted.values()), placement)
        codes.update(zip(wanted, (code for _, code in added), strict=True))
    keys = ((entrant.game, entrant.player_id) for entrant in entrants)
    # Of two requests by one player, only the first has made the attempt.
    return [(codes[k], wanted.pop(k, None) is not None) if k in codes else None for k in keys]
