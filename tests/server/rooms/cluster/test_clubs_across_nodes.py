"""A change of membership on one node holds for an event that is played on another."""

from types import SimpleNamespace

from samedeal_server.common.clock import Clock
from tests.support.features.people import (
    in_hours,
    new_club,
    new_event,
    placed,
    play_deal,
    start_deal,
)


async def test_a_removal_ends_the_watching_and_a_finished_table_stays(start_nodes):
    first, second = await start_nodes()
    organiser, winner, watcher = [await first.guest(name) for name in ("North", "South", "West")]
    club = await new_club(first, organiser, winner, watcher)
    members = f"/api/clubs/{club['id']}/members"
    closes_at = in_hours(
        SimpleNamespace(clock=first.services[Clock]), 1
    )  # by the database's calendar
    event = await new_event(first, club, organiser, points=[14, 10], closes_at=closes_at)
    await play_deal(first, event, winner)
    attempt = await start_deal(first, event, organiser)
    watching = await second.connect(attempt.code, watcher)
    await second.request("DELETE", f"{members}/{watcher.id}", by=organiser)
    assert await watching.close_code() == 1000

    await attempt.tell("resign")
    await first.post(f"{event}/close", by=organiser)
    await second.request("DELETE", f"{members}/{winner.id}", by=winner)
    table = await second.get(f"{event}/results", by=organiser)
    assert placed(table) == [(1, "South"), (2, "North")]
