"""Invitations to a private site, as tests use them."""

from tests.support.features.people import PASSWORD, operate
from tests.support.storage.contents import command
from tests.support.wire import Guest

INVITATIONS = "/api/moderation/invitations"


async def invitation_link(server, *options):
    """It never expires, since the command's clock is not the test's."""
    arguments = ("invite", "--days", 0, "--database", server.settings.database, *options)
    return (await command(*arguments, env={"SAMEDEAL_PUBLIC_URL": server.url})).stdout.strip()


async def invited(server, name, invitation=None, **more):
    body = {"name": name, "invitation": invitation or await invitation_link(server), **more}
    return Guest(**await server.post("/api/players", body))


async def first_moderator(server, name="North"):
    """Does what the docs tell the host of a new private site."""
    host = await invited(server, name)
    await server.post("/api/me/claim", {"password": PASSWORD}, by=host)
    await operate(server, "player", "promote", host.id)
    return host
