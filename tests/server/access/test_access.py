"""Every route against every role, from the table in `routes.txt`."""

import json
import re
from pathlib import Path
from string import Template
from typing import NamedTuple

import aiohttp
import pytest
from msgspec.structs import replace

from samedeal_server.db import batcher
from samedeal_server.mounted import ROUTES
from samedeal_server.web.app import build_app
from samedeal_server.web.callers import COOKIE
from tests.server.access.scene import ROLES, Scene

pytestmark = pytest.mark.databases("sqlite")

LISTED_ORIGIN = "https://club.example"


class Row(NamedTuple):
    method: str
    path: str
    expected: dict
    body: str
    marks: list

    def __str__(self):
        return f"{self.method} {self.path}"

    @property
    def is_write(self):
        return self.method not in ("GET", "WS")

    @property
    def route(self):
        path = re.sub(r"\$\w+", "{}", self.path.partition("?")[0])
        return self.method.replace("WS", "GET"), path


def read_table():
    for line in Path(__file__).with_name("routes.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            method, path, *cells, rest = f"{line} .".split(maxsplit=2 + len(ROLES))
            marks, brace, body = rest.removesuffix(".").partition("{")
            expected = dict(zip(ROLES, cells, strict=True))
            yield Row(method, path, expected, brace + body, marks.split())


TABLE = list(read_table())


@pytest.fixture
async def scene(serve, monkeypatch):
    # Requests come one at a time here, so a batch of queries would wait for others in vain.
    monkeypatch.setattr(batcher, "_SPACING", 0)
    server = await serve(frozen=True, fair_play=True, allowed_origins=LISTED_ORIGIN)
    return await Scene(server).build()


async def request_for(scene, row, values):
    """The row's path and body. What they name is made and added to `values`, unless it is there."""
    path, body = Template(row.path), Template(row.body or "null")
    for name in sorted({*path.get_identifiers(), *body.get_identifiers()} - values.keys()):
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
        for route in build_app(server.services, ROUTES, server.clock).router.routes()
        if route.method != "HEAD"
    }
    listed = {row.route for row in TABLE}
    assert sorted(routes - listed) == [], "add a row to routes.txt for each of these"
    assert sorted(listed - routes) == []


async def test_each_role_gets_what_the_table_says(scene):
    wrong = []
    for row in TABLE:
        request = None
        # Refusals come first. The same request then succeeds, so only the role can be their cause.
        for role in sorted(ROLES, key=lambda role: row.expected[role] == "ok"):
            request = request or await request_for(scene, row, {})
            caller = await scene.player_in(role) if "spare" in row.marks else scene.callers[role]
            got, code = await outcome(scene.server, row, request, caller)
            if got != row.expected[role] or (role == "banned" and code not in ("", "banned")):
                wrong.append(f"{row} as {role}: {got} {code}, not {row.expected[role]}")
            if got == "ok" and row.is_write:
                request = None
    assert not wrong, "\n".join(wrong)


async def test_a_private_site_answers_the_uninvited_only_at_its_entrance(scene):
    """The site was public before, so even its club's organiser has no invitation."""
    server, values, wrong = scene.server, {}, []
    requests = [await request_for(scene, row, values) for row in TABLE]
    organisers = [
        await scene.player_in("organiser") if "spare" in row.marks else scene.callers["organiser"]
        for row in TABLE
    ]
    server.settings = replace(server.settings, private=True)
    await server.restart()
    for row, request, organiser in zip(TABLE, requests, organisers, strict=True):
        for role, caller in (("nobody", None), ("organiser", organiser)):
            got, code = await outcome(server, row, request, caller)
            if "open" in row.marks:
                is_right = got == row.expected[role]
            else:
                is_right = got == "403" and code in ("", "not_invited")
            if not is_right:
                wrong.append(f"{row} as {role}: {got} {code}")
    assert not wrong, "\n".join(wrong)


async def test_a_listed_origin_reads_as_nobody_and_never_writes(scene):
    cookie = f"{COOKIE}={scene.callers['organiser'].token}"
    headers, values, wrong = {"Origin": LISTED_ORIGIN, "Cookie": cookie}, {}, []
    for row in TABLE:
        request = await request_for(scene, row, values)
        got, code = await outcome(scene.server, row, request, None, headers)
        if row.is_write:
            preflight = headers | {"Access-Control-Request-Method": row.method}
            answer = await scene.server.request("OPTIONS", request[0], headers=preflight)
            is_right = code == "bad_origin" and "Access-Control-Allow-Origin" not in answer.headers
        else:
            is_right = got == row.expected["nobody"]
        if not is_right:
            wrong.append(f"{row}: {got} {code}")
    assert not wrong, "\n".join(wrong)
