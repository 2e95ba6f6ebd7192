"""Routes for claiming a name, and for managing the account that results."""

from aiohttp import hdrs
from msgspec import Struct
from msgspec.structs import asdict

from samedeal_server.db.hooks import Hooks
from samedeal_server.features.accounts import queries
from samedeal_server.features.accounts.export_queries import Export, export
from samedeal_server.features.accounts.limits import EXPORTS_PER_PLAYER, SIGN_INS_PER_ADDRESS
from samedeal_server.features.accounts.service import SignIns
from samedeal_server.features.players.limits import CHANGES_PER_PLAYER
from samedeal_server.features.players.name_queries import is_claimed
from samedeal_server.features.players.queries import sign_out_everywhere
from samedeal_server.features.players.routes import Me
from samedeal_server.features.players.rules import clean_name
from samedeal_server.features.players.screening.service import screen_name
from samedeal_server.race.seat import Player
from samedeal_server.rooms.inbox import Inbox
from samedeal_server.web.endpoints import Call, Done, Routes

routes = Routes("accounts")


class Claim(Struct):
    password: str
    name: str | None = None


class Claimed(Me, frozen=True, kw_only=True):
    recovery_code: str


class Password(Struct):
    password: str


class PasswordChange(Password):
    new_password: str


class RecoveryCode(Struct):
    recovery_code: str


class Deletion(Struct):
    password: str = ""


@routes.post("/api/me/claim", 201)
async def claim_name(
    call: Call, player: Player, body: Claim, sign_ins: SignIns, hooks: Hooks, inbox: Inbox
) -> Claimed:
    """Makes the caller's name, or another, theirs alone. The recovery code is shown only here."""
    named = player if body.name is None else player.named(clean_name(body.name))
    call.limits.charge((CHANGES_PER_PLAYER, player.id), (SIGN_INS_PER_ADDRESS, call.address))
    await screen_name(call, named.name, player)
    password_hash = await sign_ins.passwords.hash(body.password, named.name)
    code = await call.database.write(queries.claim, named, password_hash, call.now(), hooks)
    await inbox.deliver()
    return Claimed(**asdict(named), claimed=True, moderator=False, recovery_code=code)


@routes.post("/api/me/password")
async def change_password(
    call: Call, player: Player, body: PasswordChange, sign_ins: SignIns, inbox: Inbox
) -> Done:
    """Sets a new password, and signs out every other device."""
    account = await sign_ins.confirmed(player, body.password, call.address)
    password_hash = await sign_ins.passwords.hash(body.new_password, player.name)
    await call.database.write(queries.change_password, account, password_hash, call.token)
    await inbox.deliver()
    return Done()


@routes.post("/api/me/recovery-code", 201)
async def replace_recovery_code(
    call: Call, player: Player, body: Password, sign_ins: SignIns
) -> RecoveryCode:
    """Returns a new recovery code, which replaces the old one."""
    account = await sign_ins.confirmed(player, body.password, call.address)
    return RecoveryCode(await call.database.write(queries.replace_recovery_code, account))


@routes.add("DELETE", "/api/me/tokens")
async def sign_out_all(call: Call, player: Player, inbox: Inbox) -> Done:
    """Signs the caller out of every device, including this one."""
    await call.database.write(sign_out_everywhere, player.id)
    await inbox.deliver()
    call.clear_cookie()
    return Done()


@routes.add("DELETE", "/api/me/other-tokens")
async def sign_out_others(call: Call, player: Player, inbox: Inbox) -> Done:
    """Signs the caller out of every device except this one."""
    call.limits.charge((CHANGES_PER_PLAYER, player.id))
    await call.database.write(sign_out_everywhere, player.id, call.token)
    await inbox.deliver()
    return Done()


@routes.get("/api/me/export")
async def export_data(call: Call, player: Player) -> Export:
    """Returns all that is stored about the caller, except secrets and anything of a sealed deal."""
    call.limits.charge((EXPORTS_PER_PLAYER, player.id))
    call.response.headers[hdrs.CONTENT_DISPOSITION] = (
        f'attachment; filename="samedeal-{player.id}.json"'
    )
    return await call.database.read(export, player.id, call.now())


@routes.post("/api/me/delete")
async def delete_me(
    call: Call, player: Player, body: Deletion, sign_ins: SignIns, hooks: Hooks, inbox: Inbox
) -> Done:
    """Removes the caller's name, secrets and memberships for good. Their games stay, nameless."""
    account = None
    if await call.database.read(is_claimed, player.id):
        account = await sign_ins.confirmed(player, body.password, call.address)
    await call.database.write(queries.delete_player, player.id, account, call.now(), hooks)
    await inbox.deliver()
    call.clear_cookie()
    return Done()
