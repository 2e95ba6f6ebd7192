"""Routes for accepting an invitation to the site, and for the moderators who manage them."""

from typing import Annotated

from msgspec import Meta, Struct

from samedeal_server.features.admission import queries
from samedeal_server.features.admission.limits import ADMISSIONS_PER_MODERATOR, ENTRIES_PER_ADDRESS
from samedeal_server.features.admission.queries import (
    InvitedPlayer,
    NewSiteInvitation,
    SiteInvitation,
)
from samedeal_server.features.admission.rules import InvitationTerms
from samedeal_server.features.audit.queries import Act
from samedeal_server.race.seat import Player
from samedeal_server.rooms.inbox import Inbox
from samedeal_server.settings import Settings
from samedeal_server.web.access import not_invited
from samedeal_server.web.endpoints import CALLERS, Call, Done, Routes
from samedeal_server.web.paging import MAX_PAGE_SIZE

routes = Routes("admission")


class Acceptance(Struct):
    invitation: str
    """Is an invitation's code or link."""


class InvitationQuery(Struct):
    limit: Annotated[int, Meta(ge=1, le=MAX_PAGE_SIZE)] = MAX_PAGE_SIZE
    offset: Annotated[int, Meta(ge=0, le=1_000_000)] = 0


class SiteInvitations(Struct):
    private: bool
    """Is false while anyone may use the site. Invitations can be handed out beforehand."""
    invitations: list[SiteInvitation]
    more: bool


class InvitedPlayers(Struct):
    players: list[InvitedPlayer]


@routes.post("/api/me/admission")
async def accept_invitation(call: Call, player: Player, body: Acceptance) -> Done:
    """Admits the caller to a private site. A new guest gives the invitation with their name."""
    call.limits.charge((ENTRIES_PER_ADDRESS, call.address))
    await call.database.write(queries.accept_invitation, player.id, body.invitation, call.now())
    return Done()


@routes.get("/api/moderation/invitations")
async def list_site_invitations(
    call: Call, moderator: Player, query: InvitationQuery, settings: Settings
) -> SiteInvitations:
    """Lists the invitations to the site: the open ones, and then the others, newest first."""
    limit = query.limit
    found = await call.database.read(queries.list_invitations, call.now(), limit + 1, query.offset)
    return SiteInvitations(settings.private, found[:limit], len(found) > limit)


@routes.post("/api/moderation/invitations", 201)
async def create_site_invitation(
    call: Call, moderator: Player, body: InvitationTerms
) -> NewSiteInvitation:
    """Makes an invitation to the site. By default it admits one player, within a week."""
    return await call.database.write(queries.add_invitation, _charged_act(call, moderator), body)


@routes.add("DELETE", "/api/moderation/invitations/{id}")
async def revoke_site_invitation(call: Call, moderator: Player, id: str) -> SiteInvitation:
    """Revokes an invitation. Those who have used it stay admitted."""
    return await call.database.write(queries.revoke_invitation, _charged_act(call, moderator), id)


@routes.get("/api/moderation/invitations/{id}/players")
async def list_invited_players(call: Call, moderator: Player, id: str) -> InvitedPlayers:
    """Lists the players who used an invitation."""
    return InvitedPlayers(await call.database.read(queries.invited_players, id, call.now()))


@routes.add("PUT", "/api/moderation/admissions/{id}")
async def admit_player(call: Call, moderator: Player, id: str) -> Done:
    """Admits a player without an invitation."""
    await call.database.write(queries.admit, _charged_act(call, moderator), id)
    return Done()


@routes.add("DELETE", "/api/moderation/admissions/{id}")
async def withdraw_admission(
    call: Call, moderator: Player, id: str, settings: Settings, inbox: Inbox
) -> Done:
    """Shuts a player out of a private site at once. Their results stay."""
    act = _charged_act(call, moderator)
    await call.database.write(queries.withdraw_admission, act, id, settings.private)
    await inbox.deliver()
    return Done()


async def check_newcomer(call: Call, invitation: str | None) -> None:
    """Refuses an uninvited newcomer to a private site, before they learn which names it refuses."""
    if invitation is not None:
        call.limits.charge((ENTRIES_PER_ADDRESS, call.address))
        await call.database.read(queries.open_invitation, invitation, call.now())
    elif call.request.app[CALLERS].is_private:
        raise not_invited()


def _charged_act(call: Call, moderator: Player) -> Act:
    call.limits.charge((ADMISSIONS_PER_MODERATOR, moderator.id))
    return Act(moderator.id, call.now())
