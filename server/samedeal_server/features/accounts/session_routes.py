"""Routes for signing in and out.

A program gets a token, and a browser gets a cookie that scripts cannot read.
"""

from datetime import timedelta
from typing import Final

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict

from samedeal_server.common.errors import ApiError
from samedeal_server.features.accounts import queries
from samedeal_server.features.accounts.limits import SIGN_INS_PER_ADDRESS
from samedeal_server.features.accounts.service import SignIns
from samedeal_server.features.players.limits import CHANGES_PER_PLAYER
from samedeal_server.features.players.queries import (
    add_transfer,
    redeem_transfer,
    remove_token,
    replace_token,
)
from samedeal_server.features.players.routes import Me, NewPlayer, create_guest, with_claim_status
from samedeal_server.race.seat import Player
from samedeal_server.rooms.inbox import Inbox
from samedeal_server.settings import VERSION, Settings
from samedeal_server.web.callers import COOKIE, sent_cookie
from samedeal_server.web.endpoints import CALLERS, Call, Done, Routes
from samedeal_server.web.sharing import share_url
from samedeal_server.web.site import Site, site_for

routes = Routes("session")

_TRANSFER_SECONDS: Final = 600


class Session(Struct):
    player: Me | None
    signed_out: bool
    """Is true if the browser has a cookie that no longer signs anyone in."""
    share_url: str | None
    version: str
    site: Site


class SessionQuery(Struct):
    renew: bool = True
    """Says whether to set the cookie again, which could undo a sign-in that is under way."""


class Credentials(Struct):
    """An account's name and password. With a recovery code, `password` is the new password."""

    name: str
    password: str
    recovery_code: str | None = None


class SignIn(Struct):
    """A new guest's name, a transfer code, or the credentials of an account."""

    name: str | None = None
    transfer: str | None = None
    password: str | None = None
    recovery_code: str | None = None
    invitation: str | None = None
    """Admits a new guest to a private site."""

    def __post_init__(self) -> None:
        if (self.name is None) == (self.transfer is None):
            raise ValueError("send either a `name` or a `transfer` code")
        if self.recovery_code is not None and self.password is None:
            raise ValueError("send the new `password` with a `recovery_code`")
        if self.invitation is not None and (self.name is None or self.password is not None):
            raise ValueError("an `invitation` goes only with a new guest's `name`")


class SignedIn(Me, frozen=True, kw_only=True):
    recovery_code: str | UnsetType = UNSET
    """Holds the next recovery code, if one was used to sign in."""


class Token(SignedIn, frozen=True, kw_only=True):
    token: str


class Transfer(Struct):
    code: str
    expires_in: int


@routes.get("/api/session")
async def show_session(
    call: Call, viewer: Player | None, query: SessionQuery, settings: Settings
) -> Session:
    """Returns who the caller is, the address to put in links, and the site's name and notice."""
    cookie = sent_cookie(call.request)
    if viewer and cookie and query.renew:
        call.set_cookie(cookie)  # The cookie's lifetime then counts from the latest visit.
    me = await with_claim_status(call, viewer) if viewer else None
    site = await site_for(call.request, settings)
    return Session(me, bool(cookie and not me), share_url(settings, call.request), VERSION, site)


@routes.post("/api/tokens", 201)
async def create_token(call: Call, body: Credentials, sign_ins: SignIns, inbox: Inbox) -> Token:
    """Signs a program in to an account, by password or by recovery code."""
    if body.recovery_code is None:
        account = await sign_ins.by_password(body.name, body.password, call.address)
        token = await call.database.write(queries.sign_in, account, call.now())
        return Token(**asdict(await with_claim_status(call, account.player)), token=token)
    account = await sign_ins.by_recovery_code(body.name, body.recovery_code, call.address)
    new_hash = await sign_ins.passwords.hash(body.password, account.player.name)
    token, code = await call.database.write(queries.recover, account, new_hash, call.now())
    await inbox.deliver()
    me = await with_claim_status(call, account.player)
    return Token(**asdict(me), recovery_code=code, token=token)


@routes.post("/api/session", 201)
async def sign_in(call: Call, body: SignIn, sign_ins: SignIns, inbox: Inbox) -> SignedIn:
    """Sets the cookie for a new guest, an account, or the player behind a transfer code."""
    makes_guest = body.name is not None and body.password is None
    await call.request.app[CALLERS].check_named(call.request, allow_signed_out=not makes_guest)
    if body.name is None:
        signed = await _transferred(call, str(body.transfer))
    elif body.password is None:
        guest = await create_guest(call, NewPlayer(body.name, invitation=body.invitation))
        signed = Token(**asdict(guest), claimed=False, moderator=False)
    else:
        signed = await create_token(
            call, Credentials(body.name, body.password, body.recovery_code), sign_ins, inbox
        )
    if replaced := call.request.cookies.get(COOKIE):
        await call.database.write(replace_token, replaced)
        await inbox.deliver()
    call.set_cookie(signed.token)
    return SignedIn(
        signed.id,
        signed.name,
        signed.bot_account,
        claimed=signed.claimed,
        moderator=signed.moderator,
        recovery_code=signed.recovery_code,
    )


@routes.add("DELETE", "/api/session")
async def sign_out(call: Call, inbox: Inbox) -> Done:
    """Revokes the token or cookie that was sent, if any, and closes its sockets."""
    await call.request.app[CALLERS].check_named(call.request)
    if call.token:
        await call.database.write(remove_token, call.token)
        await inbox.deliver()
    call.clear_cookie()
    return Done()


@routes.post("/api/me/transfer", 201)
async def create_transfer(call: Call, player: Player) -> Transfer:
    """Returns a one-use code that signs the caller in on another browser."""
    call.limits.charge((CHANGES_PER_PLAYER, player.id))
    expires_at = call.now() + timedelta(seconds=_TRANSFER_SECONDS)
    return Transfer(
        await call.database.write(add_transfer, player.id, expires_at), _TRANSFER_SECONDS
    )


async def _transferred(call: Call, code: str) -> Token:
    call.limits.charge((SIGN_INS_PER_ADDRESS, call.address))
    redeemed = await call.database.write(redeem_transfer, code, call.now())
    if redeemed is None:
        raise ApiError("bad_transfer", "that code is wrong, used or more than ten minutes old")
    me = await with_claim_status(call, redeemed[0])
    return Token(**asdict(me), token=redeemed[1])
