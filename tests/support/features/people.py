"""Accounts, clubs and the operator, as tests use them."""

import asyncio
from dataclasses import replace
from datetime import timedelta

from click.testing import CliRunner

from samedeal_server.cli.main import main
from tests.support.features.daily import play_out

PASSWORD = "seven of clubs"


async def claimed(server, name):
    """A player with an account, and their recovery code."""
    guest = await server.guest(name)
    answer = await server.post("/api/me/claim", {"password": PASSWORD}, by=guest)
    return guest, answer["recovery_code"]


async def try_sign_in(server, name, password=PASSWORD, *, headers=None, **more):
    body = {"name": name, "password": password, **more}
    return await server.request("POST", "/api/tokens", body, headers=headers)


async def other_device(server, guest):
    return replace(guest, token=(await try_sign_in(server, guest.name)).body["token"])


async def is_signed_in(server, guest):
    return (await server.request("GET", "/api/session", by=guest)).status == 200


async def new_club(server, organiser, *others, **config):
    club = await server.post("/api/clubs", {"name": "Otters", **config}, by=organiser)
    for guest in others:
        await server.post("/api/memberships", {"invitation": club["invitation"]}, by=guest)
        await server.request("PUT", f"/api/clubs/{club['id']}/members/{guest.id}", by=organiser)
    return club


def in_hours(server, hours):
    return (server.clock.now() + timedelta(hours=hours)).isoformat()


async def new_event(server, club, organiser, **config):
    """Its path."""
    body = {"name": "Cup", "games": ["freecell"], "closes_at": in_hours(server, 1), **config}
    event = await server.post(f"/api/clubs/{club['id']}/events", body, by=organiser)
    return f"/api/events/{event['id']}"


async def start_deal(server, event, guest, number=1):
    code = (await server.post(f"{event}/deals/{number}", by=guest))["code"]
    return (await server.start(code, guest))[0]


async def play_deal(server, event, guest, number=1, **how):
    return await play_out(server, await start_deal(server, event, guest, number), **how)


async def operate(server, *arguments, exit_code=0):
    """Runs a command of `samedeal-server` beside the server, and returns its output."""
    arguments = [*arguments, "--database", server.settings.database]
    run = await asyncio.to_thread(CliRunner().invoke, main, arguments, catch_exceptions=False)
    assert run.exit_code == exit_code, run.output
    return run.output


def placed(board):
    return [(entry["place"], entry["name"]) for entry in board["entries"]]
