"""Stores invitations, as hashes, and the admission of each player."""

import secrets
from datetime import datetime, timedelta
from typing import Any, Final

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import Connection, Row, insert, select, update

from samedeal_input import clean_code
from samedeal_server.common.codes import new_code
from samedeal_server.common.errors import ApiError
from samedeal_server.db.tables.admission import site_invitations as invitations
from samedeal_server.db.tables.players import PLAYER_COLUMNS, players
from samedeal_server.features.admission.rules import (
    InvitationStatus,
    InvitationTerms,
    status_of,
    tidy_note,
)
from samedeal_server.features.audit.queries import Act, Subject, log_action
from samedeal_server.race.seat import Player
from samedeal_server.rooms.store.notices import PlayerGone, PlayerSignedOut, post_notice
from samedeal_server.web.tokens import IS_ADMITTED, hashed

_CODE_LENGTH: Final = 20  # A code of this length has 89 bits.
_REFUSALS: Final = {
    "expired": "that invitation has expired",
    "used_up": "that invitation has been used already",
    "revoked": "that invitation has been revoked",
}
_WITH_MAKER: Final = select(invitations, *players.c["name", "bot_account"]).outerjoin(players)


class SiteInvitation(Struct):
    id: str
    note: str
    maker: Player | None
    """Is null if it was made on the command line."""
    created_at: datetime
    expires_at: datetime | None
    max_uses: int | None
    uses: int
    status: InvitationStatus


class NewSiteInvitation(SiteInvitation):
    code: str
    """The secret is given out only here. Its link is the site's `invite#CODE`."""


class InvitedPlayer(Player, frozen=True, kw_only=True):
    admitted: bool


def add_invitation(connection: Connection, act: Act, terms: InvitationTerms) -> NewSiteInvitation:
    id_, code = secrets.token_hex(8), new_code(_CODE_LENGTH)
    row = {
        "id": id_,
        "hash": hashed(code),
        "note": tidy_note(terms.note),
        "maker_id": act.actor_id,
        "created_at": act.now,
        "expires_at": act.now + timedelta(days=terms.days) if terms.days else None,
        "max_uses": terms.max_uses,
        "uses": 0,
    }
    connection.execute(insert(invitations), row)
    made = _invitation(connection, id_, act.now)
    log_action(connection, act, "invite", _as_subject(made))
    return NewSiteInvitation(**asdict(made), code=code)


def list_invitations(
    connection: Connection, now: datetime, limit: int, offset: int
) -> list[SiteInvitation]:
    """Lists those that still admit people first, and then the newest first."""
    has_ended = (
        invitations.c.revoked_at.is_not(None)
        | (invitations.c.expires_at <= now)
        | (invitations.c.uses >= invitations.c.max_uses)
    ).is_(True)
    ordered = _WITH_MAKER.order_by(has_ended, invitations.c.created_at.desc(), invitations.c.id)
    return [_shown(row, now) for row in connection.execute(ordered.limit(limit).offset(offset))]


def revoke_invitation(connection: Connection, act: Act, id_: str) -> SiteInvitation:
    revoking = update(invitations).filter_by(id=id_, revoked_at=None).values(revoked_at=act.now)
    is_new = connection.execute(revoking).rowcount
    revoked = _invitation(connection, id_, act.now)
    if is_new:
        log_action(connection, act, "revoke_invitation", _as_subject(revoked))
    return revoked


def invited_players(connection: Connection, id_: str, now: datetime) -> list[InvitedPlayer]:
    _invitation(connection, id_, now)
    invited = select(*PLAYER_COLUMNS, IS_ADMITTED).where(players.c.invitation_id == id_)
    rows = connection.execute(invited.order_by(players.c.created_at, players.c.id))
    return [InvitedPlayer(*player, admitted=admitted) for *player, admitted in rows]


def open_invitation(
    connection: Connection, typed: str, now: datetime, *, lock: bool = False
) -> Row[Any]:
    """Returns the invitation with this code or link, or says why it admits nobody."""
    found = select(invitations).filter_by(hash=hashed(clean_code(typed)))
    row = connection.execute(found.with_for_update() if lock else found).first()
    if row is None:
        message = "that is not an invitation to this site; check that you have all of it"
        raise ApiError("bad_invitation", message)
    if refusal := _REFUSALS.get(_status(row, now)):
        raise ApiError("bad_invitation", f"{refusal}; ask for a new one")
    return row


def use_invitation(connection: Connection, typed: str, now: datetime) -> dict[str, object]:
    """Counts one use of an invitation. Returns the columns of `players` that admit its user."""
    row = open_invitation(connection, typed, now, lock=True)
    connection.execute(update(invitations).filter_by(id=row.id).values(uses=row.uses + 1))
    return {"admitted_at": now, "invitation_id": row.id}


def accept_invitation(connection: Connection, player_id: str, typed: str, now: datetime) -> None:
    """Admits the player. One who is admitted already uses nothing up."""
    player = _locked_player(connection, player_id)
    if player.admitted_at:
        return
    admission = use_invitation(connection, typed, now)
    if admission["invitation_id"] == player.invitation_id:
        message = "a moderator withdrew your admission, so you need a new invitation"
        raise ApiError("bad_invitation", message)
    connection.execute(update(players).filter_by(id=player_id).values(admission))


def admit(connection: Connection, act: Act, player_id: str) -> None:
    player = _locked_player(connection, player_id)
    if not player.admitted_at:
        _set_admission(connection, act, "admit", player, act.now)


def withdraw_admission(connection: Connection, act: Act, player_id: str, is_private: bool) -> None:
    player = _locked_player(connection, player_id)
    if player.moderator_since:
        raise ApiError("conflict_of_interest", "a moderator is always admitted until demoted")
    if player.admitted_at:
        _set_admission(connection, act, "withdraw_admission", player, None)
        if is_private:
            post_notice(connection, PlayerSignedOut(player_id))
            post_notice(connection, PlayerGone(player_id))


def _set_admission(
    connection: Connection, act: Act, action: str, player: Row[Any], since: datetime | None
) -> None:
    connection.execute(update(players).filter_by(id=player.id).values(admitted_at=since))
    log_action(connection, act, action, Subject("player", player.id, player.name, player.id))


def _locked_player(connection: Connection, player_id: str) -> Row[Any]:
    undeleted = select(players).where(players.c.id == player_id, players.c.name_key.is_not(None))
    player = connection.execute(undeleted.with_for_update(key_share=True)).first()
    if player is None:
        raise ApiError("not_found", f"there is no player with the id {player_id[:32]!r}")
    return player


def _invitation(connection: Connection, id_: str, now: datetime) -> SiteInvitation:
    row = connection.execute(_WITH_MAKER.where(invitations.c.id == id_)).first()
    if row is None:
        raise ApiError("not_found", "there is no invitation with that id")
    return _shown(row, now)


def _shown(row: Row[Any], now: datetime) -> SiteInvitation:
    maker = Player(row.maker_id, row.name, row.bot_account) if row.maker_id else None
    terms = row.created_at, row.expires_at, row.max_uses, row.uses
    return SiteInvitation(row.id, row.note, maker, *terms, _status(row, now))


def _status(row: Row[Any], now: datetime) -> InvitationStatus:
    return status_of(row.revoked_at, row.expires_at, row.uses, row.max_uses, now)


def _as_subject(invitation: SiteInvitation) -> Subject:
    return Subject("invitation", invitation.id, invitation.note)
