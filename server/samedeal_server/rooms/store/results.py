"""Stores and reads a player's result in one race."""

from collections.abc import Collection
from typing import Any, Final

from sqlalchemy import Connection, Row, exists, select

from samedeal_server.db.reads import PreparedRead, one_of
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import races, results
from samedeal_server.race.standings import Hold, Standing

BANNED: Final = Hold("banned")
HOLD_COLUMNS: Final = ("held_code", "held_moves", "held_reason", "held_by_moderator")

_result: Final = results.alias()
_player: Final = players.alias()
HAS_BOT_ACCOUNT: Final = (
    exists()
    .where(races.c.bots, _result.c.race_id == races.c.id, _player.c.id == _result.c.player_id)
    .where(_player.c.bot_account)
    .correlate(races)
)
"""Says whether a bot account has a result in the race, in a query that reads `races`."""
_LOCK_PLAYERS: Final = PreparedRead(
    select(players.c.id, players.c.banned_at)
    .where(one_of(players.c.id, "players"))
    .with_for_update(read=True, key_share=True)
)


def stored_standing(
    row: Row[Any], name: str, place: int | None, *, bot_account: bool = False
) -> Standing:
    """Reads a row of `results`."""
    hold = stored_hold(row)
    held = hold.sentence(row.time_ms) if hold else None
    figures = row.score, row.moves, row.time_ms
    return Standing(
        row.player_id,
        name,
        row.state,
        place,
        *figures,
        held,
        held_code=row.held_code,
        bot_account=bot_account,
    )


def stored_hold(row: Row[Any]) -> Hold | None:
    if not row.held_code:
        return None
    return Hold(row.held_code, row.held_moves, row.held_reason, bool(row.held_by_moderator))


def hold_columns(hold: Hold | None) -> dict[str, object]:
    return {
        "held_code": hold and hold.code,
        "held_moves": hold and hold.moves,
        "held_reason": hold and hold.reason,
        "held_by_moderator": hold and hold.by_moderator,
    }


def held_by_ban(connection: Connection, player_id: str) -> Hold | None:
    """Returns the hold for a banned player's result. A new ban waits for this transaction."""
    return BANNED if banned_among(connection, [player_id]) else None


def lock_result(connection: Connection, result: Row[Any]) -> None:
    """Locks the result's player, for totals, or else its race, for ratings."""
    if result.challenge_id:
        lock_player(connection, result.player_id)
    else:
        race = select(races.c.id).filter_by(id=result.race_id)
        connection.execute(race.with_for_update(key_share=True))


def lock_player(connection: Connection, player_id: str) -> None:
    """Keeps every node from storing a result of this player's until the transaction ends."""
    connection.execute(select(players.c.id).filter_by(id=player_id).with_for_update())


def banned_among(connection: Connection, player_ids: Collection[str]) -> set[str]:
    """Returns those who are banned. A ban, a claim or a deletion waits for this transaction."""
    found = _LOCK_PLAYERS.run(connection, {"players": list(player_ids)}).all() if player_ids else []
    return {player for player, banned_at in found if banned_at}
