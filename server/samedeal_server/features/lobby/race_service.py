"""Gathers the listed races from every node, since only a race's owner knows its live state.

A node that needs them asks on one topic, and the others report on another. Nothing is published
while nobody looks at the lobby.
"""

import asyncio
from contextlib import closing, suppress
from typing import Final, NoReturn

from msgspec import Struct

from samedeal_server.common.errors import ApiError
from samedeal_server.db.database import Database
from samedeal_server.features.lobby.queries import listed_races
from samedeal_server.features.lobby.rules import MAX_RACES, best_races
from samedeal_server.race.config import EMPTY_LOBBY_SECONDS
from samedeal_server.race.messages import RaceView
from samedeal_server.race.views import race_view
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.topics import Topic, Topics

EMPTY_LOBBY_SHOWN_SECONDS: Final = 120
_REPORT_GAP_SECONDS: Final = 0.5
_REPORT_WAIT_SECONDS: Final = 1


class Report(Struct):
    node_id: str
    races: list[RaceView]
    total: int


_ASKED: Final = Topic[str]("lobby-asked", str)
_REPORTS: Final = Topic[Report]("lobby-reports", Report)


class ListedRaceFinder:
    def __init__(self, database: Database, journal: Journal, rooms: Rooms, topics: Topics) -> None:
        self._database, self._journal, self._rooms, self._topics = database, journal, rooms, topics
        self._node_id = journal.node.id
        self._reports: dict[str, Report] = {}

    async def find(self, node_ids: set[str]) -> tuple[list[RaceView], int]:
        """Returns the best of these nodes' races, and how many others there are."""
        if others := node_ids - {self._node_id}:
            await self._ask(others)
        self._reports[self._node_id] = await self._own_report()
        self._reports = {id_: each for id_, each in self._reports.items() if id_ in node_ids}
        reports = self._reports.values()
        # A race that has just moved may be in two reports.
        races = best_races({race.code: race for each in reports for race in each.races}.values())
        return races, sum(each.total for each in reports) - len(races)

    async def answer_other_nodes(self) -> NoReturn:
        asked = asyncio.Event()

        def wake(node_id: str) -> None:
            if node_id != self._node_id:
                asked.set()

        with closing(self._topics.subscribe(wake, _ASKED)):
            while True:
                await asked.wait()
                asked.clear()
                self._topics.publish(_REPORTS, await self._own_report())
                await asyncio.sleep(_REPORT_GAP_SECONDS)

    async def _ask(self, awaited: set[str]) -> None:
        """Waits for a report from each node. One that stays silent keeps its last report."""
        all_came = asyncio.Event()

        def keep(report: Report) -> None:
            self._reports[report.node_id] = report
            awaited.discard(report.node_id)
            if not awaited:
                all_came.set()

        with closing(self._topics.subscribe(keep, _REPORTS)), suppress(TimeoutError):
            self._topics.publish(_ASKED, self._node_id)
            await asyncio.wait_for(all_came.wait(), _REPORT_WAIT_SECONDS)

    async def _own_report(self) -> Report:
        listed = await self._database.read(listed_races, self._node_id)
        lobbies = [code for code, due_ms in listed.lobbies.items() if self._is_used(code, due_ms)]
        views = []
        for code in (*lobbies[:MAX_RACES], *listed.started):
            with suppress(ApiError):  # The race has just expired or moved.
                race = (self._rooms.in_memory(code) or await self._rooms.get(code)).race
                if race.status != "finished":
                    views.append(race_view(race))
        await self._journal.stored()  # Nobody is told anything that a crash could undo.
        total = len(views) + len(lobbies[MAX_RACES:]) + listed.more_started
        return Report(self._node_id, best_races(views), total)

    def _is_used(self, code: str, due_ms: int) -> bool:
        """A lobby's expiry is counted from when it was made, or from when the last client left."""
        if room := self._rooms.in_memory(code):
            if room.audience:
                return True
            due_ms = room.race.due_ms
        shown_until = due_ms + (EMPTY_LOBBY_SHOWN_SECONDS - EMPTY_LOBBY_SECONDS) * 1000
        return self._journal.play_clock.now() < shown_until
