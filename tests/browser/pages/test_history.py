"""What a player's page says of each game."""

import re

from playwright.async_api import expect

from samedeal_server.features.challenges.service import Challenges
from tests.browser.support.pages import DAY, DEAL, finished_race, panel, visit_as, win_daily
from tests.support.features.people import new_club, new_event, play_deal


async def test_history_names_the_kind_the_opponent_the_deal_and_how_it_ended(serve, visit):
    server = await serve(frozen=True, fair_play=True, heartbeat=600)
    north, south = await server.guest("North"), await server.guest("South")
    event = await new_event(server, await new_club(server, north), north)
    await play_deal(server, event, north, seconds=1)
    code = await finished_race(server, south, north)
    ghost = await server.post(f"/api/races/{code}/runs/{south.id}", by=north)
    [socket] = await server.start(ghost["code"], north)
    await socket.tell("resign")
    [socket] = await server.start(await server.new_race(north, seats=1, time_limit=60), north)
    await server.post(f"/api/races/{socket.code}/hint", by=north)
    server.clock.advance(60)
    await socket.finished()
    server.clock.step(DAY / 2 - 600)
    await win_daily(server, north, seconds=1200)
    await server.services[Challenges].settle()

    where = {"timezone_id": "Asia/Tokyo", "locale": "en-GB"}
    page = await visit_as(visit, server, north, f"players/{north.id}", "phone", **where)
    deal = rf"Deal\s{DEAL['seed'][:8]}"
    lines = [
        r"Daily12 Mar 2031.*Solved in 20:00.0\d+\smovesReview$",
        r"Practice12 Mar 2031 · Deal\s\w{8}.* Timed out Hinted$",
        rf"Ghost raceAgainst .*Ghost of South.*{deal}No move made Resigned$",
        rf"RaceAgainst South.*{deal}.*2nd of 2.* ResignedReview$",
        r"Club event12 Mar 2031.*Solved.* HeldReview$",
    ]
    history = panel(page, "History").get_by_role("listitem")
    await expect(history).to_have_text([re.compile(line) for line in lines])
