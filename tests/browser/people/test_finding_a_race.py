"""The live home page, and the queue that outlasts its page."""

import re

from playwright.async_api import expect

from tests.browser.support.pages import (
    button,
    code_of,
    heading,
    link,
    panel,
    sees,
    sees_cards,
    set_hidden,
    visit_as,
)
from tests.support.features.matches import queue, rated_race
from tests.support.wire import eventually

COUNT_SOUNDS = """() => {
    const { start } = OscillatorNode.prototype;
    OscillatorNode.prototype.start = function (at) { window.notes += 1; start.call(this, at); };
}"""
BOXES = """() => [...document.querySelectorAll(".home > *, .hero > *, .live-panel")]
    .map((each) => JSON.stringify(each.getBoundingClientRect()))"""


def now(page):
    return page.get_by_role("region", name="Now")


async def waits_in(server, *games):
    async def is_so():
        queues = (await server.get("/api/lobby"))["queues"]
        return {game for game, count in queues.items() if count} == set(games)

    await eventually(is_so)


async def test_two_strangers_race_within_three_clicks_and_a_third_watches(server, visit):
    first = await visit(server.url, "phone")
    name = await first.locator(".playing-as b").inner_text()
    await first.get_by_role("radio", name="Baker's Game").check()
    await button(first, "Quick match").click()
    await button(first, "Practise while you wait").click()
    await sees_cards(first)
    await sees(first, "Waiting in Baker's Game")
    practice = code_of(first)
    server.clock.advance(60)

    third = await visit(server.url)
    await expect(button(third, "Race them")).to_be_visible()
    await set_hidden(third, True)
    second = await visit(server.url)
    await second.get_by_role("radio", name="Athena").check()
    await expect(now(second)).to_contain_text(f"{name}Waiting in Baker's Game")
    await button(second, "Race them").click()
    await sees_cards(second)
    code = code_of(second)
    await expect(first).to_have_url(f"{server.url}/r/{code}")
    await sees_cards(first)
    await expect(first.locator(".queue-bar")).to_be_hidden()
    race = await server.race(code)
    assert (race["kind"], race["game"]) == ("quick_match", "bakers-game")
    assert (await server.race(practice))["status"] == "running"

    await set_hidden(third, False)
    await sees(third, "2 racing")
    await link(panel(third, "Races now"), "Watch").click()
    await expect(third).to_have_url(f"{server.url}/r/{code}/watch")
    await sees(third.get_by_role("main"), name)


async def test_a_match_calls_a_hidden_tab_back_and_a_daily_ends_the_wait(server, visit):
    me, rival = await server.guest("North"), await server.guest("South")
    page = await visit_as(visit, server, me, "")
    await page.evaluate(COUNT_SOUNDS)
    await button(page, "Quick match").click()
    await link(page, "Daily").click()
    await waits_in(server, "freecell")
    await button(page, "Start today’s deal").click()
    await sees(page, "You have left the queue")
    await waits_in(server)

    await link(page, "Home").click()
    await button(page, "Quick match").click()
    await page.get_by_role("checkbox", name="Munger").check()
    await expect(heading(page)).to_have_text("Any of 2 games")
    await waits_in(server, "freecell", "munger")
    await set_hidden(page, True)
    await page.evaluate("notes = 0")
    waiting = await queue(server, rival, "munger")
    socket = await server.connect((await waiting.next("matched"))["code"], rival)
    await socket.tell("ready")
    await sees_cards(page)
    await expect(page).to_have_title("● Opponent found · Samedeal")
    assert await page.evaluate("notes") > 0
    await set_hidden(page, False)
    await expect(page).to_have_title(re.compile(f"^Munger {socket.code}"))


async def test_the_wait_ends_in_a_forgotten_tab_and_for_a_daily_in_another(server, visit):
    page = await visit_as(visit, server, await server.guest("North"), "quick/athena")
    await page.clock.install()
    await button(page, "Find an opponent").click()
    await waits_in(server, "athena")
    await set_hidden(page, True)
    await page.clock.fast_forward("10:00")
    await sees(page.get_by_role("main"), "after 10 minutes away")

    await button(page, "Find an opponent").click()
    await sees(page, "Looking for someone")
    other = await page.context.new_page()
    await other.goto(f"{server.url}/daily/freecell")
    await button(other, "Start today’s deal").click()
    await sees(page.get_by_role("main"), "no match interrupts your game")
    await waits_in(server)


async def test_the_home_page_fills_without_moving_and_offers_only_listed_races(server, visit):
    north, south, east = [await server.guest(name) for name in ("North", "South", "East")]
    host = await visit_as(visit, server, await server.guest("West"), "")
    page = await visit(server.url, "phone")
    await expect(link(page, "Play the daily")).to_be_visible()
    empty = await page.evaluate(BOXES)

    await button(host, "Host a listed race").click()
    await host.get_by_label("Length").select_option("First to 2 wins")
    await host.get_by_label("Who may see the boards").select_option("Everyone")
    await sees(host, "then unranked")
    await host.get_by_text("House rules").click()
    await host.get_by_label("No undo").check()
    await host.get_by_label("Last call").select_option("30 s")
    await button(host, "Create the race").click()
    await sees(host, "Invite players")
    race = await server.race(code_of(host))
    assert (race["first_to"], race["boards"], race["last_call"]) == (2, "everyone", 30)
    assert race["house_rules"] == {"undo": False, "restart": True, "auto": True}

    races = panel(page, "Races now")
    await button(races, "Join").focus()
    await server.connect(await server.new_race(east), east)
    winner, loser = await rated_race(server, north, south)
    await winner.play(await server.winning_line(winner.code))
    await loser.tell("resign")
    await queue(server, east, "athena")
    await expect(now(page).get_by_role("heading")).to_have_text("East")
    replay = link(panel(page, "Recent finishes"), "Replay")
    await expect(replay).to_have_attribute("href", f"r/{winner.code}/replay")
    await expect(races.get_by_role("listitem")).to_have_text(
        [re.compile("East"), re.compile("West")]
    )
    await expect(button(races, "Join")).to_be_focused()
    await page.evaluate("scrollTo(0, 0)")
    assert await page.evaluate(BOXES) == empty
    await page.keyboard.press("Enter")
    await sees(host, "0 of 2 ready")
