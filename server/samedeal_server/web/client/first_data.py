"""Reads what a page would ask for at once, so that it arrives with the page.

Each address is requested as the caller, through the application's own routes and middlewares, so
every check and limit of the API applies. An answer that is refused or late is left out, and the
page then asks for it itself. An address must be spelt as the page spells it, or it goes unused.
"""

import asyncio
import re
from contextlib import suppress
from datetime import date, timedelta
from http import HTTPStatus
from http.cookies import SimpleCookie
from typing import Any, Final

import msgspec
from aiohttp import web

from samedeal_server.web.client.shared_answers import SharedAnswers
from samedeal_server.web.http.adapter import dispatch

WAIT_SECONDS: Final = 2
MAX_ANSWER_BYTES: Final = 64 * 1024

_PLAIN_PARAMETER: Final = re.compile(r"[A-Za-z0-9_-]{1,64}")
_USUAL_GAME: Final = "freecell"
"""A page with no game in its address shows the one last chosen, which only the browser knows."""


class FirstData:
    def __init__(self, request: web.Request, shared: SharedAnswers) -> None:
        self._request, self._shared = request, shared
        self._caller = request
        """Is cloned for each address. The session's request has already looked the token up."""
        self._answers: dict[str, bytes] = {}
        self._you: str | None = None
        self.cookies = SimpleCookie()
        self.modules: list[str] = []
        """Lists the lazy modules that the first screen will need, given this data."""

    async def read(self, module: str | None, params: dict[str, str]) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(WAIT_SECONDS):
                await self._get("games")
                if module == "pages/overlay.js" or not await self._get("session"):
                    return
                player = self._field("session", "player")
                self._you = player and player["id"]
                if all(map(_PLAIN_PARAMETER.fullmatch, params.values())):
                    await self._read_page(module, params)

    def script(self) -> bytes:
        """Returns an element of JSON, which no text in it can close."""
        answers = {f"api/{path}": msgspec.Raw(body) for path, body in self._answers.items()}
        text = msgspec.json.encode(answers).replace(b"<", rb"\u003c")
        return b'<script type="application/json" id="first-data">%s</script>' % text

    async def _read_page(self, module: str | None, params: dict[str, str]) -> None:
        id_, code = params.get("id"), params.get("code")
        match module:
            case "pages/home.js":
                await self._home()
            case "pages/race.js":
                await self._race(f"races/{code}")
            case "pages/daily.js":
                await self._daily(params.get("game"))
            case "pages/calendar.js":
                if await self._get("daily/calendar"):
                    await self._get(f"daily/recap?date={self._field('daily/calendar', 'today')}")
            case "pages/leaderboards.js" if not self._request.query_string:
                await self._leaderboard(**params)
            case "pages/player.js":
                await self._player(f"players/{id_}", id_)
            case "pages/account.js":
                await self._get("session?renew=false")
            case "pages/privacy.js":
                await self._get("privacy")
            case "pages/moderation.js" if self._you:
                if await self._get("moderation/queue?limit=1"):
                    self.modules.append("moderation/console.js")
                    if "view" not in params:
                        await self._get("moderation/health")
            case "pages/people.js":
                await self._get(*self._own("me/following", "me/blocks", "me/presence"))
            case "pages/replay.js":
                path = f"races/{code}"
                await self._get(*(f"{path}/replay/{p}" for p in (await self._players(path))[:2]))
            case "pages/review.js":
                path = f"races/{code}"
                if players := await self._players(path):
                    player = params.get("player", players[0])
                    await self._get(f"{path}/review/{player}", f"{path}/replay/{player}")
            case "pages/beat.js":
                await self._get(f"races/{code}/runs/{params['player']}")
            case "pages/clubs.js":
                await self._get(*self._own("clubs", "me/club-removals"))
            case "pages/invitation.js":
                await self._get(f"invitations/{code}", *self._own("me/club-removals"))
            case "pages/club.js":
                await self._get(
                    f"clubs/{id_}",
                    f"clubs/{id_}/events?offset=0&limit=20",
                    f"clubs/{id_}/daily/{_USUAL_GAME}/leaderboard?limit=5",
                    f"clubs/{id_}/tournaments?limit=20",
                )
            case "pages/event.js":
                if await self._get(results := f"events/{id_}/results"):
                    club = f"clubs/{self._field(results, 'event')['club']}"
                    await self._get(club, f"{club}/strikes?event={id_}")
            case "pages/tournaments.js":
                past = "tournaments?status=finished&offset=0&limit=13"
                await self._get("tournaments?limit=100", past, *self._own("me/tournaments"))
            case "pages/tournament.js":
                await self._get(f"tournaments/{id_}")

    async def _home(self) -> None:
        paths = ("daily", "lobby?recent=true", "tournaments?limit=3")
        if self._you:
            await self._get(*paths, "me/races?limit=3", "me/tournaments", "daily/recap?mine=true")
        elif shared := self._shared.take():
            self._answers |= shared
        elif await self._get(*paths):  # A private site refuses these, so it shares nothing.
            self._shared.keep({path: self._answers[path] for path in paths})

    async def _race(self, path: str) -> None:
        if not await self._get(path):
            return
        race = msgspec.json.decode(self._answers[path])
        if race["status"] != "lobby" or any(s["player"] == self._you for s in race["standings"]):
            self.modules.append("race/later-screens.js")
        if race["tournament"]:
            await self._get(f"tournaments/{race['tournament']}")

    async def _players(self, race: str) -> list[str]:
        """Returns those of a finished race, the visitor first. A query may choose others."""
        is_over = await self._get(race) and self._field(race, "status") == "finished"
        if not is_over or self._request.query_string:
            return []
        players = [standing["player"] for standing in self._field(race, "standings")]
        return sorted(players, key=lambda id_: id_ != self._you)

    async def _daily(self, game: str | None) -> None:
        if game is None and await self._get("daily"):
            game = self._field("daily", "featured")
        path = f"daily/{game}"
        if not await self._get(path, f"{path}/leaderboard?limit=5", f"{path}/archive?limit=8"):
            return
        today, attempt = self._field(path, "date"), self._field(path, "attempt")
        if attempt is None:
            await self._get(*self._own(f"{path}?date={date.fromisoformat(today) - timedelta(1)}"))
        elif attempt["status"] == "finished":
            await self._get(f"{path}/distribution?date={today}")

    async def _leaderboard(
        self, game: str = _USUAL_GAME, period: str = "day", club: str | None = None
    ) -> None:
        root, others = (f"clubs/{club}/", [f"clubs/{club}"]) if club else ("", [])
        if period == "ladder":
            board = f"ladder/{game}"
        elif period == "day" and game != "overall":
            board = f"{root}daily/{game}/leaderboard"
            others = others or [f"daily/{game}/distribution"]
        else:
            board = f"{root}leaderboards/{game}/{period}"
        await self._get(f"{board}?limit=20", *others)

    async def _player(self, path: str, id_: str | None) -> None:
        parts = ["", "/stats", "/results", "/matches?limit=5", "/podiums"]
        paths = [path + part for part in parts]
        if self._you not in (None, id_):
            own = f"players/{self._you}"
            paths += f"{own}/versus/{id_}", f"{own}/matches?against={id_}&limit=1"
            paths.append(f"{path}/relation")
        await self._get(*paths)

    def _own(self, *paths: str) -> tuple[str, ...]:
        return paths if self._you else ()

    def _field(self, path: str, name: str) -> Any:
        return msgspec.json.decode(self._answers[path])[name]

    async def _get(self, *paths: str) -> bool:
        """Returns whether all were answered."""
        return all(await asyncio.gather(*map(self._get_one, paths)))

    async def _get_one(self, path: str) -> bool:
        # The handler of a HEAD gives the body of a GET, and no middleware starts to send it.
        request = self._caller.clone(method="HEAD", rel_url=f"/api/{path}")
        response = await dispatch(request)
        if path == "session":
            self._caller = request
        body = response.body if isinstance(response, web.Response) else None
        if response.status != HTTPStatus.OK or not isinstance(body, bytes):
            return False
        self.cookies.update(response.cookies)
        if len(body) <= MAX_ANSWER_BYTES:
            self._answers[path] = body
        return path in self._answers
