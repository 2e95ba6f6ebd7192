"""Defines the commands that accept an invitation, claim a name, and sign in and out."""

from contextlib import suppress

import click
from msgspec.structs import replace

from samedeal_client.client import Client
from samedeal_client.errors import ApiError, ClientError
from samedeal_client.models import Guest
from samedeal_client.terminal.commands import options
from samedeal_client.terminal.names import same_name
from samedeal_client.terminal.session import TerminalSession
from samedeal_client.terminal.text import say
from samedeal_client.terminal.ui.keyboard import ask

_who = options.words("who", "[NAME]")


@click.command()
@options.link_argument
@options.with_session
async def accept(session: TerminalSession, link: str) -> None:
    """Accept an invitation to a private site."""
    guest = await session.sign_in(invitation=link)
    say(f"{guest.name} is admitted to {session.site.name}.")
    say(f"To see who is playing: {session.command('lobby')}")


@click.command()
@_who
@options.with_session
async def claim(session: TerminalSession, who: str) -> None:
    """Make your name, or NAME, yours alone with a password."""
    if not session.stored_guest():
        session.name = who or session.name or ask("Name")
    guest = await session.sign_in()
    me = await session.require_profile()
    if me.claimed:
        raise ClientError(f"you have claimed {me.name} already: `rename` moves the claim")
    say(f"Claiming {who or me.name}. A password has 8 characters or more.", err=True)
    claimed = await session.client.claim(ask("Password", secret=True, twice=True), who or None)
    say(f"{claimed.name} is yours, with all your results.")
    _show_recovery_code(claimed.recovery_code)
    session.rename(replace(guest, claimed=True), claimed.name)
    say(f"On another machine: {session.command('login', claimed.name, named=False)}")


@click.command()
@_who
@options.with_session
async def login(session: TerminalSession, who: str) -> None:
    """Sign in with a claimed name and its password."""
    name = who or session.name or ask("Name")
    await _switch_to(session, await session.client.log_in(name, ask("Password", secret=True)))


@click.command()
@_who
@options.with_session
async def recover(session: TerminalSession, who: str) -> None:
    """Set a new password with your recovery code."""
    name = who or session.name or ask("Name")
    code = ask("Recovery code", secret=True)
    account = await session.client.recover(name, code, ask("New password", secret=True, twice=True))
    say("The password is set, and every other device is signed out.")
    _show_recovery_code(account.recovery_code)
    await _switch_to(session, account)


@click.command()
@click.option("--everywhere", is_flag=True, help="Sign out every other device too.")
@options.with_session
async def logout(session: TerminalSession, everywhere: bool) -> None:
    """Sign out here, or everywhere."""
    if everywhere:
        await session.require_profile()
    guest = session.guest or session.stored_guest()
    if not guest:
        raise ClientError(f"you are not signed in to {session.client.server}")
    if not guest.claimed:
        raise ClientError(
            f"{guest.name} is a guest, and would have no way back in. First: "
            + session.command("claim")
        )
    session.client.token = guest.token
    await session.client.log_out(everywhere=everywhere)
    session.guests.forget(session.client.server, guest)
    say(f"{guest.name} is signed out {'everywhere' if everywhere else 'here'}.")


def _show_recovery_code(code: str) -> None:
    say("", f"    Recovery code: {code}", "")
    say("Keep it safe: it is shown only now, and `recover` needs it to reset a password.")


async def _switch_to(session: TerminalSession, account: Guest) -> None:
    """Makes the account the one that plays when no name is given."""
    server = session.client.server
    others = [each for each in session.guests.for_server(server) if each.id != account.id]
    session.guests.save(server, Guest(account.id, account.name, account.token, True), first=True)
    say(f"Signed in as {account.name}.")
    for place, other in enumerate(others):
        with suppress(ApiError):
            if not (player := (await Client(server, other.token).session()).player):
                continue
            # The claim added a number to any guest of that name, and --name must find both.
            name = player.name if same_name(other.name, account.name) else other.name
            session.guests.save(server, replace(other, name=name))
            if place == 0:
                say(f"{name} is still here, with results of their own: --name chooses them.")
