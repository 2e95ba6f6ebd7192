"""A small site with something on every page, behind Caddy and the slow line."""

import asyncio
import base64
import hashlib
import os
import subprocess
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final

import aiohttp
import msgspec
from playwright.async_api import Browser, BrowserContext, Page

from bench.load.servers import Samedeal
from bench.load.servers import _free_port as free_port
from bench.pages.browser import chromium, new_visitor
from bench.pages.line import Line

COUNTDOWN_SECONDS: Final = 3
_CADDYFILE: Final = Path(__file__).parents[2] / "deploy" / "Caddyfile"
_OPTIONS: Final = "{\n admin off\n default_bind 127.0.0.1\n auto_https off\n}\n"


@dataclass
class Site:
    server: Samedeal
    line: Line
    browser: Browser
    url: str
    host: str
    """This is the token of a moderator who has a result, a club and a tournament."""

    async def visitor(self, token: str | None = None) -> BrowserContext:
        return await new_visitor(self.browser, self.url, token)

    async def leave(self, page: Page) -> None:
        """Leaves once the page has fetched all that it fetches by itself."""
        await page.wait_for_load_state("networkidle")
        await page.close()
        await self.line.hang_up()

    async def new_race(self, token: str, game: str = "freecell", seats: int = 2) -> str:
        seed = next(proven.seed for proven in self.server.deals if proven.game == game)
        config = {"game": game, "deal": {"seed": seed}, "seats": seats}
        return str((await self.server.post("/api/races", config, token))["code"])

    async def sit(self, code: str, token: str) -> aiohttp.ClientWebSocketResponse:
        """Takes a seat and gets ready."""
        headers = {"Authorization": f"Bearer {token}"}
        socket = await self.server.http.ws_connect(f"/ws/{code}", headers=headers)
        await socket.send_json({"type": "ready"})
        return socket

    def line_of(self, game: str) -> list[dict[str, Any]]:
        proven = next(proven for proven in self.server.deals if proven.game == game)
        return list(msgspec.to_builtins(proven.line))

    async def fill(self) -> dict[str, tuple[str, str | None]]:
        """Returns each page's path, and its visitor's token if it has one, by name."""
        post, host = self.server.post, self.host
        player = (await self.server.get("/api/session", dict[str, Any], host))["player"]["id"]
        await post("/api/me/claim", {"password": "four aces up"}, host)
        promote = ["player", "promote", player, "--database", self.server.database]
        subprocess.run([self.server.command()[0], *promote], check=True, capture_output=True)
        over = await self._won_race()
        club = await post("/api/clubs", {"name": "Lunch Break"}, host)
        closes_at = (datetime.now(UTC) + timedelta(days=1)).isoformat()
        plan = {"name": "Weekly", "games": ["freecell"], "closes_at": closes_at}
        event = await post(f"/api/clubs/{club['id']}/events", plan, host)
        plan = {"name": "Cup", "game": "freecell", "format": "knockout"}
        cup = await post("/api/tournaments", plan, host)
        key = await post("/api/watch-keys", {"race": over}, host)
        open_race = await self.new_race(host, seats=3)
        public = {
            "invitation": f"r/{open_race}",
            "home": "",
            "daily": "daily",
            "results": f"r/{over}/watch",
            "replay": f"r/{over}/replay",
            "review": f"r/{over}/review",
            "beat": f"beat/{over}/{player}",
            "player": f"players/{player}",
            "tournament": f"tournaments/{cup['id']}",
            "club invitation": f"clubs/join/{club['invitation']}",
            "overlay": f"overlay#{key['key']}",
        }
        plain = [
            "leaderboards",
            "tournaments",
            "learn",
            "layout",
            "quick",
            "sign-in",
            "transfer",
            "privacy",
            "invite",
        ]
        own = {
            "home, signed in": "",
            "daily, signed in": "daily",
            "calendar": "daily/calendar",
            "club": f"clubs/{club['id']}",
            "event": f"events/{event['id']}",
        } | {name: name for name in ("clubs", "people", "account", "moderation")}
        public |= {name: name for name in plain}
        return {name: (path, None) for name, path in public.items()} | {
            name: (path, host) for name, path in own.items()
        }

    async def _won_race(self) -> str:
        code = await self.new_race(self.host, seats=1)
        socket = await self.sit(code, self.host)
        while not (await socket.receive_json()).get("board"):
            pass
        for seq, action in enumerate(self.line_of("freecell"), 1):
            await socket.send_json(action | {"seq": seq})
        while (await socket.receive_json()).get("race", {}).get("status") != "finished":
            pass
        await socket.close()
        return code


@asynccontextmanager
async def open_site() -> AsyncIterator[Site]:
    server, port, caddy_port = Samedeal(None), free_port(), free_port()
    server.environment |= {
        "SAMEDEAL_COUNTDOWN": str(COUNTDOWN_SECONDS),
        "SAMEDEAL_FAIR_PLAY": "off",
        "SAMEDEAL_TRUSTED_PROXIES": "127.0.0.1",
    }
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        await stack.enter_async_context(server.running())
        # Chromium caches nothing from a site whose certificate it merely tolerates.
        trust = f"--ignore-certificate-errors-spki-list={_make_certificate(folder)}"
        caddy = _start_caddy(folder, caddy_port, server.port)
        stack.callback(caddy.wait)
        stack.callback(caddy.kill)
        line = await stack.enter_async_context(Line(port, caddy_port).open())
        browser = await stack.enter_async_context(chromium(trust, "--disable-quic"))
        await asyncio.sleep(1)  # Caddy checks the server's health once a second.
        yield Site(server, line, browser, f"https://localhost:{port}/", await server.guest())


def _make_certificate(folder: Path) -> str:
    """Returns the hash of its public key."""

    def openssl(arguments: str) -> bytes:
        command = ["openssl", *arguments.split()]
        return subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout

    openssl(
        "req -x509 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost "
        "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -keyout key.pem -out cert.pem"
    )
    public_key = openssl("pkey -in key.pem -pubout -outform der")
    return base64.b64encode(hashlib.sha256(public_key).digest()).decode()


def _start_caddy(folder: Path, port: int, upstream: int) -> subprocess.Popen[bytes]:
    site = (
        _CADDYFILE.read_text()
        .replace("{$DOMAIN} {", f"https://localhost:{port} {{\n\ttls cert.pem key.pem")
        .replace("server:8080", f"127.0.0.1:{upstream}")
    )
    (folder / "Caddyfile").write_text(_OPTIONS + site)
    homes = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(folder))
    return subprocess.Popen(
        ["caddy", "run"], cwd=folder, env=os.environ | homes, stderr=subprocess.DEVNULL
    )
