"""The route for making a report."""

from msgspec.structs import replace

from samedeal_server.common.errors import ApiError
from samedeal_server.features.reports.limits import (
    MAX_REPORT_LENGTH,
    REPORTS_PER_ADDRESS,
    REPORTS_PER_PLAYER,
    VISITORS_REPORTS_PER_ADDRESS,
)
from samedeal_server.features.reports.queries import NewReport, add_report
from samedeal_server.features.reports.rules import clean_reason
from samedeal_server.race.seat import Player
from samedeal_server.web.endpoints import Call, Done, Routes

routes = Routes("reports")


@routes.post("/api/reports", 201)
async def create_report(call: Call, viewer: Player | None, body: NewReport) -> Done:
    """Reports something to the moderators, who alone learn who reported it. It needs no token."""
    if not (reason := clean_reason(body.reason, MAX_REPORT_LENGTH)):
        raise ApiError("bad_request", "a report needs a reason")
    if viewer:
        call.limits.charge((REPORTS_PER_PLAYER, viewer.id), (REPORTS_PER_ADDRESS, call.address))
    else:
        call.limits.charge((VISITORS_REPORTS_PER_ADDRESS, call.address))
    reporter_id = viewer.id if viewer else None
    await call.database.write(add_report, replace(body, reason=reason), reporter_id, call.now())
    return Done()
