"""A short run of the fault harness."""

import pytest

from tests.server.rooms.cluster.faults import faults
from tests.server.rooms.cluster.faults.run import run

KINDS = (
    faults.kill_in_commit,
    faults.sigterm,
    faults.freeze_past_lease,
    faults.cut_database,
    faults.cut_redis,
    faults.flush_redis,
    faults.restart_redis,
    faults.crash_postgresql_in_commit,
)


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.usefixtures("postgresql", "redis")  # for their skips
async def test_nothing_is_lost_or_doubled_through_one_fault_of_each_family():
    report = await run(len(KINDS), seed=1, kinds=KINDS)
    assert report.breaches == [], "\n".join(report.breaches + report.logs)
    assert report.counts["actions"] > 0
    assert report.counts["rated races"] > 0
    assert report.counts["tournaments"] >= 2
