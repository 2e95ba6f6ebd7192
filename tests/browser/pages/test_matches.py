"""Quick match, ratings and ghosts."""

import re

from playwright.async_api import expect

from tests.browser.support.pages import (
    button,
    code_of,
    finished_race,
    forget_player,
    heading,
    link,
    panel,
    resign,
    sees,
    sees_cards,
    sees_ghost_offer,
    visit_as,
)
from tests.support.features.matches import queue, rated_race, rating


async def meet(server, rival):
    """The rival's socket in a match with whoever is waiting."""
    waiting = await queue(server, rival)
    return await server.connect((await waiting.next("matched"))["code"], rival)


async def test_one_click_finds_a_match_whose_result_moves_the_rating(server, visit):
    me, rival = await server.guest("North"), await server.guest("South")
    page = await visit_as(visit, server, me, "")
    await button(page, "Quick match").click()
    await sees(page, "Looking for someone")
    socket = await meet(server, rival)
    await socket.tell("ready")
    await sees_cards(page)
    await socket.play(await server.winning_line(socket.code))
    await expect(page.get_by_role("timer")).to_have_text(re.compile(r"\d+ s left"))
    await resign(page)
    await sees(page, "Your rating")
    now = (await rating(server, me))["rating"]
    await expect(page.locator(".figures dd")).to_have_text(f"{now}? \u2212{1500 - now}")

    await button(page, "Play again").click()
    await sees(page, "Looking for someone")
    await page.goto(f"{server.url}/players/{me.id}")
    await expect(panel(page, "Rating").get_by_role("img", name="provisional")).to_be_visible()
    await expect(link(panel(page, "Rating"), "South")).to_be_visible()


async def test_the_search_outlasts_a_restart_and_a_rival_who_backs_out(server, visit, problems):
    problems.allow("WebSocket|ERR_CONNECTION|ERR_EMPTY|404|503")
    page = await visit(f"{server.url}/quick/freecell")
    await button(page, "Find an opponent").click()
    await sees(page, "Looking for someone")
    await server.stop()
    await sees(page, "Reconnecting")
    await server.open()
    socket = await meet(server, await server.guest("South"))
    await socket.race_where(lambda race: any(s["state"] == "ready" for s in race["standings"]))
    await socket.send({"type": "resign"})
    await sees(page, "Looking for someone")
    socket = await meet(server, await server.guest("East"))
    await socket.tell("ready")
    await sees_cards(page)
    assert code_of(page) == socket.code


async def test_someone_alone_in_the_queue_is_offered_a_labelled_bot(server, visit):
    page = await visit(server.url)
    await button(page, "Quick match").click()
    await sees_ghost_offer(page, server)
    await button(page, "Race a ghost").click()
    await sees_cards(page)
    await expect(page.locator(".progress-bar .kind")).to_have_text("bot")
    first = code_of(page)
    await resign(page)
    await expect(panel(page, "Standings").locator(".kind")).to_have_text("bot")
    await expect(panel(page, "Standings").get_by_role("link")).to_have_count(1)
    await expect(button(page, "Rematch")).to_have_count(0)
    await button(page, "Another ghost").click()
    await sees_cards(page)
    assert code_of(page) != first


async def test_a_beat_my_run_link_waits_for_a_click_and_races_a_ghost(server, visit):
    north = await server.guest("North")
    code = await finished_race(server, north, await server.guest("South"))
    page = await visit_as(visit, server, north, f"r/{code}")
    url = await page.get_by_label("Link to your run").input_value()
    await forget_player(page)
    await page.goto(url)
    await expect(heading(page)).to_contain_text("North")
    assert await page.context.cookies() == []

    await button(page, "Race the ghost").click()
    await sees_cards(page)
    await expect(page.locator(".progress-bar .kind")).to_have_text("ghost")
    assert (await server.race(code_of(page)))["deal"] == (await server.race(code))["deal"]
    await resign(page)
    await link(page, "Watch the replay").click()
    await expect(page.get_by_label("Player").last.locator(":checked")).to_contain_text("[ghost]")


async def test_a_host_removes_someone_who_can_then_only_watch(server, visit):
    host, guest = await server.guest("North"), await server.guest("South")
    code = await server.new_race(host)
    theirs = await visit_as(visit, server, guest, f"r/{code}")
    await button(theirs, "Join the race").click()
    page = await visit_as(visit, server, host, f"r/{code}/watch")
    await page.get_by_role("button", name=re.compile("Remove .South")).click()
    await button(page, "Remove").click()
    await sees(theirs, "The host has removed you")
    await expect(button(theirs, "I’m ready")).to_be_hidden()
    await theirs.reload()
    await sees(theirs, "The host has removed you")
    await expect(button(theirs, "Join the race")).to_be_hidden()


async def test_two_players_at_their_daily_limit_are_told_so(serve, visit):
    server = await serve(rate_limits=True, heartbeat=600)
    me, rival = await server.guest("North"), await server.guest("South")
    for _ in range(5):
        for socket in await rated_race(server, me, rival):
            await socket.play([{"type": "restart"}])
            await socket.tell("resign")
    page = await visit_as(visit, server, me, "quick/freecell", "phone")
    await button(page, "Find an opponent").click()
    await sees_ghost_offer(page, server)
    await queue(server, rival)
    await sees(page, "5 rated races in 24 hours")
