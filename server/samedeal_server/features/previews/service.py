"""Gives each page the Open Graph properties by which a chat previews its link.

People open these pages too, so a preview never fails one or holds it up for long. Whatever goes
wrong, the page gets the plain preview.
"""

import asyncio
import re
from typing import Final

from aiohttp import web

from samedeal_input import clean_code, clean_id, find_link
from samedeal_server.common.clock import Clock
from samedeal_server.common.errors import ApiError
from samedeal_server.common.failures import Failures
from samedeal_server.common.limits import Limits
from samedeal_server.db.database import Database, DatabaseUnavailable
from samedeal_server.features.previews import queries, rules
from samedeal_server.features.previews.limits import PREVIEWS_PER_ADDRESS
from samedeal_server.features.previews.rules import IMAGE_HEIGHT, IMAGE_WIDTH, Preview
from samedeal_server.features.tournaments.service import Tournaments
from samedeal_server.web.endpoints import CALLERS, rules_named

WAIT_SECONDS: Final = 0.3
MAX_LOOKUPS: Final = 8
_PLAUSIBLE_URL: Final = re.compile(r"https?://[\w.:\[\]-]{1,260}/[^\s\"<>]*")


class Previews:
    def __init__(
        self,
        clock: Clock,
        database: Database,
        limits: Limits,
        failures: Failures,
        tournaments: Tournaments,
        site_name: str,
    ) -> None:
        self._clock, self._database, self._limits = clock, database, limits
        self._failures, self._tournaments = failures, tournaments
        self._site_name = site_name
        self._lookups: dict[tuple[str, ...], asyncio.Task[Preview | None]] = {}

    async def open_graph(self, request: web.Request) -> dict[str, str]:
        callers, link = request.app[CALLERS], find_link(request.path)
        preview = None
        if callers.is_private:  # A chat's crawler is never admitted, so nothing is looked up.
            preview = rules.of_private_site(self._site_name)
        elif link:
            preview = await self._in_time(link.path, callers.address(request))
        preview = preview or rules.of_site(self._site_name)
        properties = {
            "site_name": self._site_name,
            "type": "website",
            "title": preview.title,
            "description": preview.description,
        }
        # A forged Host comes back only to its sender, since the page's ETag covers it and every
        # cache must revalidate.
        if _PLAUSIBLE_URL.fullmatch(site := callers.site_url(request)):
            properties |= {
                "image": f"{site}static/images/{preview.image}.png",
                "image:width": str(IMAGE_WIDTH),
                "image:height": str(IMAGE_HEIGHT),
                "image:alt": "A game of solitaire, laid out",
            }
        return properties

    def close(self) -> None:
        for lookup in self._lookups.values():
            lookup.cancel()

    async def _in_time(self, path: tuple[str, ...], address: str) -> Preview | None:
        """A crowd that opens one link shares a lookup, and a stalled database collects only few."""
        lookup = self._lookups.get(path)
        if lookup is None:
            if len(self._lookups) >= MAX_LOOKUPS:
                return None
            lookup = self._lookups[path] = asyncio.create_task(self._look_up(path, address))
        done, _ = await asyncio.wait([lookup], timeout=WAIT_SECONDS)
        return lookup.result() if done else None

    async def _look_up(self, path: tuple[str, ...], address: str) -> Preview | None:
        try:
            self._limits.charge((PREVIEWS_PER_ADDRESS, address))
            return await self._preview(path)
        except (ApiError, DatabaseUnavailable):
            return None
        except Exception:
            self._failures.report("preview", "of a link")
            return None
        finally:
            del self._lookups[path]

    async def _preview(self, path: tuple[str, ...]) -> Preview | None:
        read = self._database.read
        match path:
            case ("r", code):
                return await read(queries.race_preview, clean_code(code), None)
            case ("r", code, "watch" | "replay" | "review" as page, *_):
                return await read(queries.race_preview, clean_code(code), page)
            case ("beat", code, player):
                return await read(queries.run_preview, clean_code(code), clean_id(player))
            case ("players", player):
                return await read(queries.player_preview, clean_id(player), self._site_name)
            case ("tournaments",):
                return rules.TOURNAMENTS
            case ("tournaments", id_):
                tournament = await self._tournaments.view(clean_id(id_), None)
                return await read(queries.tournament_preview, tournament)
            case ("daily", *named):
                today = self._clock.now().date()
                return rules.of_daily(rules_named(named[0]) if named else None, today)
            case ("leaderboards", game, *_):
                return rules.of_leaderboards(rules_named(game))
            case ("learn", game):
                return rules.of_guided_deal(rules_named(game))
            case ("quick", game):
                return rules.of_quick_match(rules_named(game))
        return None
