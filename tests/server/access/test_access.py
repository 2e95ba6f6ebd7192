"""Every route against every role, from the table in `routes.txt`."""

import json
import re
from pathlib import Path
from string import Template
from typing import NamedTuple

import aiohttp
import pytest

from samedeal_server.db import batcher
from samedeal_server.mounted import ROUTES
from samedeal_server.web.app import build_app
from tests.server.access.scene import ROLES, Scene

pytestmark = pytest.mark.databases("sqlite")

SPARE_CALLER = "$spare_caller"


class Row(NamedTuple):
    method: str
    path: str
    expected: dict
    body: str
    spares_caller: bool

    def __str__(self):
        return f"{self.method} {self.path}"

    @property
    def route(self):
        path = re.sub(r"\$\w+", "{}", self.path.partition("?")[0])
        return self.method.replace("WS", "GET"), path


def read_table():
    for line in Path(__file__).with_name("routes.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            method, path, *cells, rest = f"{line} .".split(maxsplit=2 + len(ROLES))
            body = rest.removesuffix(".").removeprefix(SPARE_CALLER).strip()
            expected = dict(zip(ROLES, cells, strict=True))
            yield Row(method, path, expected, body, rest.startswith(SPARE_CALLER))


TABLE = list(read_table())


@pytest.fixture(autouse=True)
def no_gathering(monkeypatch):
    """Requests come one at a time here, so a batch of queries would wait for others in vain."""
    monkeypatch.setattr(batcher, "_SPACING", 0)


async def request_for(scene, row):
    """The row's path and body, with all that they name made anew."""
    path, body, values = Template(row.path), Template(row.body or "null"), {}
    for name in {*path.get_identifiers(), *body.get_identifiers()}:
        value = getattr(scene, name)
        values[name] = await value() if callable(value) else value
    return path.substitute(values), json.loads(body.substitute(values))


async def outcome(server, row, request, caller, headers=None):
    """`ok` or the status, and the error's code if it has one."""
    path, body = request
    if row.method != "WS":
        answer = await server.request(row.method, path, body, by=caller, headers=headers)
        return ("ok", "") if answer.status < 300 else (str(answer.status), answer.body["code"])
    try:
        await (await server.open_socket(path, caller, headers)).close()
    except aiohttp.WSServerHandshakeError as refusal:
        return str(refusal.status), ""
    return "ok", ""


async def test_the_table_has_every_route_and_no_other(server):
    routes = {
        (route.method, re.sub(r"\{\w+\}", "{}", route.resource.canonical))
        for route in build_app(server.services, ROUTES).router.routes()
        if route.method != "HEAD"
    }
    listed = {row.route for row in TABLE}
    assert sorted(routes - listed) == [], "add a row to routes.txt for each of these"
    assert sorted(listed - routes) == []


async def test_each_role_gets_what_the_table_says(serve):
    server = await serve(frozen=True, fair_play=True)
    scene, wrong = await Scene(server).build(), []
    for row in TABLE:
        request = None
        # A refusal must leave all as it was, so the same request then succeeds for another role.
        for role in sorted(ROLES, key=lambda role: row.expected[role] == "ok"):
            request = request or await request_for(scene, row)
            caller = await scene.player_in(role) if row.spares_caller else scene.callers[role]
            got, code = await outcome(server, row, request, caller)
            if got != row.expected[role] or (role == "banned" and code not in ("", "banned")):
                wrong.append(f"{row} as {role}: {got} {code}, not {row.expected[role]}")
            if got == "ok" and row.method not in ("GET", "WS"):
                request = None
    assert not wrong, "\n".join(wrong)
