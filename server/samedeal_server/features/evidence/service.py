"""Marks where attempts come from, and examines results after they are stored."""

import secrets
from datetime import timedelta
from typing import Final

from samedeal_server.common.clock import Clock
from samedeal_server.common.failures import Failures
from samedeal_server.db.database import Database
from samedeal_server.features.deals.solver_process import SolverFailed, SolverProcess
from samedeal_server.features.evidence import mark_queries, queries, rules
from samedeal_server.features.evidence.mark_queries import MARK_LIFE, Entry
from samedeal_server.features.evidence.queries import Finding
from samedeal_server.web.callers import COOKIE
from samedeal_server.web.endpoints import CALLERS, Call

BROWSER_COOKIE: Final = "samedeal_browser"
TIDY_EVERY: Final = timedelta(hours=1)


class Evidence:
    def __init__(
        self, clock: Clock, database: Database, failures: Failures, *, enabled: bool
    ) -> None:
        self._clock, self._database, self._failures = clock, database, failures
        self._enabled = enabled

    async def mark_entry(self, call: Call, code: str) -> None:
        """Notes the network and the browser from which the attempt with this code is entered."""
        if not self._enabled:
            return
        request, browser = call.request, None
        if COOKIE in request.cookies:
            # This cookie outlasts signing out, which is how a second guest is made.
            browser = request.cookies.get(BROWSER_COOKIE, "")
            if not (browser.isascii() and browser.isalnum() and len(browser) == 32):
                browser = secrets.token_hex(16)
            callers = request.app[CALLERS]
            callers.set_cookie(request, call.response, browser, BROWSER_COOKIE, MARK_LIFE)
        entry = Entry(code, call.address, browser, call.now())
        await self._database.quick_write.merged(mark_queries.add_marks, entry)

    async def examine_due(self) -> None:
        """Replays games in a process of low priority, which lasts only while there is work."""
        database = self._database
        if not (self._enabled and await database.read(queries.any_due, self._clock.now())):
            return
        solver = SolverProcess()
        try:
            while ids := await database.write(queries.claim_due, self._clock.now()):
                findings = [await self._examine(solver, result_id) for result_id in ids]
                await database.write(queries.store_findings, findings)
        finally:
            await solver.close()

    async def tidy(self) -> None:
        """Removes the marks that would be past their life by the next turn."""
        made_before = self._clock.now() + TIDY_EVERY - MARK_LIFE
        await self._database.write(mark_queries.remove_old_marks, made_before)
        if not self._enabled:
            await self._database.write(queries.discard_due)

    async def _examine(self, solver: SolverProcess, result_id: int) -> Finding:
        game = await self._database.read(queries.game_to_examine, result_id)
        try:
            likeness = await solver.likeness(game.game, game.deal, game.record, game.packed_win)
        except SolverFailed:  # The other signs are still worth having.
            self._failures.report("task", "comparing a game with the solvers' wins")
            likeness = {}
        signs = rules.signs_of_play(game.record, likeness, could_undo=game.could_undo)
        return Finding(result_id, signs, rules.sign_of_scouting(game.earlier, game.neighbours))
