"""Stores duels.

A duel from someone whom the opponent has blocked is stored like any other, and only left out of
what the opponent is told. So to its challenger it is just one that goes unanswered.
"""

from datetime import datetime
from typing import Any, Final

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    Select,
    bindparam,
    delete,
    exists,
    insert,
    select,
    update,
)

from samedeal_server.common.errors import ApiError
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import races, rosters, seats
from samedeal_server.db.tables.social import duels
from samedeal_server.features.duels.rules import (
    LIFE,
    OPEN,
    Circumstances,
    Duel,
    DuelStatus,
    status_after,
)
from samedeal_server.features.friends.queries import has_blocked, lock_players, person
from samedeal_server.features.players.name_queries import IS_ACTIVE
from samedeal_server.features.presence.queries import notify
from samedeal_server.race.config import HouseRules, RaceConfig
from samedeal_server.race.seat import Player
from samedeal_server.rooms.store.new_races import Placement, RaceToAdd, add_race

MAX_PENDING: Final = 20
MAX_SHOWN: Final = 50
_KEPT_FOR: Final = 2 * LIFE


def _sits(player_id: ColumnElement[str]) -> ColumnElement[bool]:
    return exists().where(seats.c.race_id == races.c.id, seats.c.player_id == player_id)


def _stays(player_id: ColumnElement[str]) -> ColumnElement[bool]:
    return _sits(player_id) | exists().where(
        rosters.c.series_id == races.c.id, rosters.c.player_id == player_id, ~rosters.c.removed
    )


_challenger: Final = players.alias()
_opponent: Final = players.alias()
_BOTH: Final = (duels.c.challenger_id, duels.c.opponent_id)
_IS_BARRED: Final = (
    has_blocked(*_BOTH)
    | exists().where(players.c.id.in_(_BOTH), ~IS_ACTIVE)
    | exists().where(
        rosters.c.series_id == races.c.id,
        rosters.c.player_id == duels.c.opponent_id,
        rosters.c.removed,
    )
)
_DUELS: Final = (
    select(
        duels,
        _challenger.c.name.label("challenger_name"),
        _opponent.c.name.label("opponent_name"),
        _challenger.c.bot_account.label("challenger_is_bot"),
        _opponent.c.bot_account.label("opponent_is_bot"),
        races.c.status.label("race_status"),
        _stays(duels.c.challenger_id).label("challenger_stays"),
        _stays(duels.c.opponent_id).label("opponent_stays"),
        _sits(duels.c.opponent_id).label("opponent_sits"),
        _IS_BARRED.label("barred"),
    )
    .join_from(duels, _challenger, _challenger.c.id == duels.c.challenger_id)
    .join(_opponent, _opponent.c.id == duels.c.opponent_id)
    .outerjoin(races, races.c.code == duels.c.code)
    .order_by(duels.c.created_at.desc(), duels.c.code)
)
_OPEN_DUELS: Final = _DUELS.where(duels.c.status.in_(OPEN))
_IS_UNWANTED: Final = has_blocked(duels.c.opponent_id, duels.c.challenger_id)
_SHOWN_TO_SENDER: Final = (*OPEN, "declined")
_PLAYER: Final = bindparam("player", type_=players.c.id.type)
_RECEIVED: Final = _OPEN_DUELS.where(duels.c.opponent_id == _PLAYER, ~_IS_UNWANTED).limit(MAX_SHOWN)
_SENT: Final = _DUELS.where(
    duels.c.challenger_id == _PLAYER, duels.c.status.in_(_SHOWN_TO_SENDER)
).limit(MAX_SHOWN)


class Duels(Struct):
    incoming: list[Duel]
    outgoing: list[Duel]


class Challenged(Struct):
    duel: Duel
    is_new: bool
    replaced: Duel | None = None


def challenge(
    connection: Connection, config: RaceConfig, opponent_id: str, placement: Placement
) -> Challenged:
    """Makes a duel from the race's host, unless the two have an open one on the same terms.

    If that one came from the opponent, it is accepted. The host's own on other terms is replaced.
    """
    own_id, now = config.host, placement.now
    if opponent_id == own_id:
        raise ApiError("bad_request", "you cannot challenge yourself")
    lock_players(connection, own_id, opponent_id)
    if (opponent := person(connection, own_id, opponent_id)).blocked:
        raise ApiError("blocked", f"you have blocked {opponent.name}; unblock them first")
    between = _OPEN_DUELS.where(*(column.in_([own_id, opponent_id]) for column in _BOTH))
    earlier = [duel for duel in _read(connection, between, now) if duel.status in OPEN]
    terms = config.game, config.first_to, config.house_rules
    for duel in earlier:
        if (duel.game, duel.first_to, duel.house_rules) == terms:
            if duel.opponent.id == own_id:
                return Challenged(answer(connection, duel.code, own_id, "accepted", now), False)
            return Challenged(duel, False)
    replaced = next((duel for duel in earlier if duel.challenger.id == own_id), None)
    if replaced:
        _set_status(connection, replaced.code, "cancelled")
    own = _read(connection, _OPEN_DUELS.where(duels.c.challenger_id == own_id), now)
    if sum(duel.status == "pending" for duel in own) >= MAX_PENDING:
        raise ApiError("limit_reached", f"{MAX_PENDING} of your challenges wait; cancel one first")
    config = replace(config, bots=config.bots or opponent.bot_account)
    _, code = add_race(connection, RaceToAdd(config, roster=(own_id, opponent_id)), placement)
    row = {
        "code": code,
        "challenger_id": own_id,
        "opponent_id": opponent_id,
        "game": config.game,
        "first_to": config.first_to,
        "allows_undo": config.house_rules.undo,
        "allows_restart": config.house_rules.restart,
        "allows_auto": config.house_rules.auto,
        "status": "pending",
        "created_at": now,
    }
    connection.execute(insert(duels), row)
    _tell(connection, code)
    return Challenged(own_duel(connection, code, own_id, now), True, replaced)


def own_duel(connection: Connection, code: str, player_id: str, now: datetime) -> Duel:
    for duel in _read(connection, _DUELS.where(duels.c.code == code), now):
        if player_id in (duel.challenger.id, duel.opponent.id):
            return duel
    raise ApiError("not_found", f"you have no challenge with the code {code[:12]!r}")


def duels_of(connection: Connection, player_id: str, now: datetime) -> Duels:
    received, sent = (
        [_duel(row, now) for row in connection.execute(query, {"player": player_id})]
        for query in (_RECEIVED, _SENT)
    )
    return Duels(
        [duel for duel in received if duel.status in OPEN],
        [duel for duel in sent if duel.status in _SHOWN_TO_SENDER],
    )


def answer(
    connection: Connection, code: str, player_id: str, status: DuelStatus, now: datetime
) -> Duel:
    """Accepts or declines for the opponent, or cancels for the challenger. It is safe to repeat."""
    connection.execute(select(duels.c.code).filter_by(code=code).with_for_update())
    duel = own_duel(connection, code, player_id, now)
    if status == "cancelled" and player_id != duel.challenger.id:
        raise ApiError("bad_request", "only the challenger can cancel; decline instead")
    if status != "cancelled" and player_id != duel.opponent.id:
        raise ApiError("bad_request", "you cannot answer your own challenge; cancel it instead")
    if duel.status == "started":
        if status == "accepted":
            return duel
        raise ApiError("not_open", "the race has already started")
    if duel.status not in (*OPEN, status) and status != "cancelled":
        how = "has expired" if duel.status == "expired" else f"was {duel.status}"
        raise ApiError("not_open", f"this challenge {how}")
    _set_status(connection, code, status)
    return own_duel(connection, code, player_id, now)


def outdated(connection: Connection, now: datetime) -> list[str]:
    """Returns the codes of the open duels whose stored status no longer holds."""
    rows = connection.execute(_OPEN_DUELS)
    return [row.code for row in rows if _duel(row, now).status != row.status]


def settle(connection: Connection, codes: list[str], now: datetime) -> list[Duel]:
    """Stores the status that these duels have now, and returns them."""
    locked = select(duels.c.code).where(duels.c.code.in_(codes)).with_for_update(skip_locked=True)
    found = _read(connection, _DUELS.where(duels.c.code.in_(connection.scalars(locked).all())), now)
    for duel in found:
        _set_status(connection, duel.code, duel.status)
    return found


def remove_old(connection: Connection, now: datetime) -> None:
    is_old = duels.c.created_at < now - _KEPT_FOR
    connection.execute(delete(duels).where(duels.c.status.not_in(OPEN), is_old))


def _set_status(connection: Connection, code: str, status: DuelStatus) -> None:
    change = update(duels).where(duels.c.code == code, duels.c.status != status)
    if connection.execute(change.values(status=status)).rowcount:
        _tell(connection, code)


def _tell(connection: Connection, code: str) -> None:
    parties = select(*_BOTH, _IS_UNWANTED).where(duels.c.code == code)
    challenger_id, opponent_id, is_unwanted = connection.execute(parties).one()
    notify(connection, [challenger_id] if is_unwanted else [challenger_id, opponent_id], "duels")


def _read(connection: Connection, query: Select[Any], now: datetime) -> list[Duel]:
    return [_duel(row, now) for row in connection.execute(query)]


def _duel(row: Row[Any], now: datetime) -> Duel:
    duel = Duel(
        code=row.code,
        challenger=Player(row.challenger_id, row.challenger_name, row.challenger_is_bot),
        opponent=Player(row.opponent_id, row.opponent_name, row.opponent_is_bot),
        game=row.game,
        first_to=row.first_to,
        house_rules=HouseRules(row.allows_undo, row.allows_restart, row.allows_auto),
        status=row.status,
        created_at=row.created_at,
        expires_at=row.created_at + LIFE,
    )
    if duel.status not in OPEN:
        return duel
    found = Circumstances(
        race_status=row.race_status,
        challenger_stays=row.challenger_stays,
        opponent_stays=row.opponent_stays,
        opponent_sits=row.opponent_sits,
        is_barred=row.barred,
    )
    return replace(duel, status=status_after(duel, found, now))
