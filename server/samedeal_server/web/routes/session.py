"""The browser's sign-in: a cookie that scripts cannot read, and a code that moves it elsewhere."""

from datetime import timedelta
from importlib.metadata import version
from typing import Final

from msgspec import Struct

from samedeal_server.hosting.limits import CHANGES_PER_PLAYER, SIGN_INS_PER_ADDRESS
from samedeal_server.race.players import Player
from samedeal_server.race.problems import Problem
from samedeal_server.storage.players import add_transfer, redeem_transfer
from samedeal_server.web.callers import COOKIE
from samedeal_server.web.endpoints import Call, Routes
from samedeal_server.web.routes.players import Name, create_guest
from samedeal_server.web.sharing import share_url

routes = Routes()

VERSION: Final = version("samedeal")
_TRANSFER_SECONDS: Final = 600


class Session(Struct):
    player: Player | None
    share_url: str | None
    version: str


class SignIn(Struct):
    """Exactly one of a new guest's name and a transfer code."""

    name: str | None = None
    transfer: str | None = None

    def __post_init__(self) -> None:
        if (self.name is None) == (self.transfer is None):
            raise ValueError("send either a `name` or a `transfer` code")


class Transfer(Struct):
    code: str
    expires_in: int


@routes.get("/api/session")
async def show_session(call: Call, viewer: Player | None) -> Session:
    """Who the caller is, and the address to put in links."""
    if viewer and COOKIE in call.request.cookies:
        call.set_cookie(call.request.cookies[COOKIE])  # so that it lasts from the last visit
    return Session(viewer, share_url(call.site.settings, call.request), VERSION)


@routes.post("/api/session", 201)
async def sign_in(call: Call, body: SignIn) -> Player:
    """Sets the cookie, for a new guest or for the player behind a transfer code."""
    if body.name is not None:
        guest = await create_guest(call, Name(body.name))
        call.set_cookie(guest.token)
        return Player(guest.id, guest.name)
    site = call.site
    site.limits.charge((SIGN_INS_PER_ADDRESS, call.address))
    redeemed = await site.database.write(redeem_transfer, str(body.transfer), site.clock.now())
    if redeemed is None:
        raise Problem("bad_transfer", "that code is wrong, used or more than ten minutes old")
    player, token = redeemed
    call.set_cookie(token)
    return player


@routes.post("/api/me/transfer", 201)
async def create_transfer(call: Call, player: Player) -> Transfer:
    """A one-use code that signs the caller in on another browser."""
    site = call.site
    site.limits.charge((CHANGES_PER_PLAYER, player.id))
    expires_at = site.clock.now() + timedelta(seconds=_TRANSFER_SECONDS)
    return Transfer(
        await site.database.write(add_transfer, player.id, expires_at), _TRANSFER_SECONDS
    )
