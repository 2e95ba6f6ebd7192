"""A match from its invitation to its winner, and a tournament's race."""

import re
from random import Random

import msgspec
from playwright.async_api import expect

from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.rules import FREECELL
from tests.browser.support.pages import (
    DEAL,
    button,
    code_of,
    heading,
    join,
    link,
    panel,
    resign,
    sees,
    sees_cards,
    set_hidden,
    visit_as,
)
from tests.engine.random_play import wander
from tests.support.features.ties import new_tie

WATCH_SOUNDS = """() => {
window.notes = 0;
const start = AudioScheduledSourceNode.prototype.start;
AudioScheduledSourceNode.prototype.start = function (...when) {
    notes += 1;
    start.apply(this, when);
};
}"""


async def win(server, page, rival):
    """The rival solves the deal, and the page's player gives up."""
    await rival.race_where(lambda race: race["status"] == "running")
    await rival.play(await server.winning_line(rival.code))
    await sees_cards(page)
    await resign(page)


async def test_a_match_goes_from_race_to_race_and_ends_with_a_winner(server, visit):
    north = await server.guest("North")
    rules = {"house_rules": {"undo": False, "auto": False}, "last_call": 90}
    code = await server.new_race(north, seats=2, first_to=2, boards="everyone", **rules)
    rival = await server.connect(code, north)
    page = await visit(f"{server.url}/r/{code}", permissions=["clipboard-read", "clipboard-write"])
    await sees(page, "Anyone who is not playing can see your board at any time")
    await sees(page, "No undo · No auto-play · 90 s last call")
    await join(page, "South")
    await rival.tell("ready")
    await sees_cards(page)
    await expect(page.locator(".race-terms")).to_have_text(
        "You 0 North 0 First to 2 No undo · No auto-play · 90 s last call"
    )
    await expect(button(page, "Undo")).to_be_hidden()
    await win(server, page, rival)
    await expect(page.locator(".match-score")).to_have_text("You 0 North 1 First to 2 Match point")
    await expect(page.get_by_text("The host has ended the round")).to_have_count(0)

    second = (await server.post(f"/api/races/{code}/rematch", by=north))["code"]
    rival = await server.connect(second, north)
    await rival.tell("ready")
    await sees(page, "left to join the next race, or forfeit")
    assert "Your race is waiting" in await page.title()
    await link(page, "Review").click()
    await expect(page.locator(".review")).to_be_visible()
    await expect(page).to_have_title(re.compile("Your race is waiting"))
    await page.reload()
    await button(page.locator(".call"), "Next race").click()
    await expect(page.locator(".call")).to_have_count(0)
    await win(server, page, rival)
    await expect(heading(page)).to_have_text("\u2068North\u2069 wins the match")
    await button(page, "Copy results").click()
    await sees(page, "Copied.")
    text = await page.evaluate("navigator.clipboard.readText()")
    assert text.replace("\u2068", "").replace("\u2069", "").splitlines()[-3:] == [
        "– South: No move",
        "North wins the match: North 2, South 0",
        f"{server.url}/r/{second}/watch",
    ]

    await button(page, "New match").click()
    await sees(page, "Waiting for \u2068North\u2069, whose seat is kept")
    rival = await server.connect(code_of(page), north)
    await rival.tell("ready")
    await win(server, page, rival)
    await button(page, "Next race").click()
    await sees(page, "Whoever is not ready by then forfeits")
    server.clock.advance(120)
    await expect(heading(page)).to_have_text("You win the match by forfeit")

    await page.goto(f"{server.url}/players/{north.id}")
    await sees(page, "Your matches with them")
    await expect(panel(page, "Matches").locator("li p:last-child")).to_have_text(
        ["Lost 1–0By forfeit", "Won 2–0"]
    )


async def test_a_tournaments_lobby_checks_in_and_explains_a_walkover(server, visit, problems):
    problems.allow("404.*api/tournaments")  # This tie has no tournament.
    north, south = await server.guest("North"), await server.guest("South")
    page = await visit_as(visit, server, north, f"r/{await new_tie(server, north, south)}")
    await sees(page, "1 of 2 ready")
    await expect(page.get_by_role("timer")).to_be_visible()
    await expect(button(page, "Start the race")).to_be_hidden()
    server.clock.advance(60)
    await sees(page, "you have not forfeited")
    await expect(link(page, "Back to the tournament")).to_be_visible()


async def test_reactions_keep_off_the_cards_and_each_switch_mutes(server, visit):
    north, south = await server.guest("North"), await server.guest("South")
    code = await server.new_race(north, seats=2)
    host = await server.connect(code, north)
    page = await visit_as(visit, server, south, f"r/{code}", "phone")
    warnings = []
    page.on("console", lambda message: warnings.append(message.text))
    await page.evaluate(WATCH_SOUNDS)
    await button(page, "Good luck").click()
    assert (await host.next("reaction"))["reaction"] == "good_luck"
    await join(page)
    await host.tell("ready")
    await sees_cards(page)
    assert await page.evaluate("notes") > 0

    felt = await page.locator(".felt").bounding_box()
    text = "<b>" + "Last round, then lunch. " * 4
    await server.post(f"/api/races/{code}/announcements", {"text": text}, by=north)
    await expect(page.locator(".announcement")).to_have_text(f"Host: {text}")
    box = await page.locator(".announcement").bounding_box()
    assert box["y"] >= 0
    assert box["y"] + box["height"] <= felt["y"]
    assert await page.locator(".felt").bounding_box() == felt

    await button(page, "React").click()
    await button(page, "Mute").click()
    await page.evaluate("localStorage.setItem('samedeal.sounds', 'off'); notes = 0")
    await server.post(f"/api/races/{code}/reactions", {"reaction": "wow"}, by=north)
    await host.race_where(lambda race: race["status"] == "running")
    await host.next("reaction")
    await host.tell("resign")
    await sees(page, "0 · out")
    assert await page.locator(".reaction").count() == 0
    await resign(page)
    await expect(button(page, "Unmute reactions")).to_be_visible()
    assert (await page.evaluate("notes"), warnings) == (0, [])


async def test_a_forfeit_reaches_the_last_results_and_a_hidden_tab_is_called_back(server, visit):
    north, south = await server.guest("North"), await server.guest("South")
    code = await server.new_race(north, seats=2, first_to=3)
    for socket in await server.start(code, north, south):
        await socket.play([{"type": "restart"}])
        await socket.tell("resign")
    page = await visit_as(visit, server, south, f"r/{code}")
    await page.get_by_text("A tie counts for nobody").click()
    await page.evaluate(WATCH_SOUNDS)
    await set_hidden(page, True)
    second = (await server.post(f"/api/races/{code}/rematch", by=north))["code"]
    rival = await server.connect(second, north)
    await rival.tell("ready")
    await sees(page, "left to join the next race")
    assert await page.evaluate("notes") == 4
    await rival.send({"type": "resign"})
    await expect(heading(page)).to_have_text("You win the match by forfeit")
    await button(page, "New match").click()
    await sees(page, "whose seat is kept")


async def test_a_challenges_lobby_says_whom_it_waits_for_and_that_they_declined(server, visit):
    north, south = await server.guest("North"), await server.guest("South")
    duel = await server.post("/api/duels", {"player": south.id, "game": "freecell"}, by=north)
    page = await visit_as(visit, server, north, f"r/{duel['code']}")
    await sees(page, "Waiting for \u2068South\u2069, whose seat is kept")
    await server.post(f"/api/duels/{duel['code']}/decline", by=south)
    await sees(page, "\u2068South\u2069 declined the challenge")


async def test_a_player_who_ran_out_of_moves_is_told_why_their_game_ended(server, visit):
    dealt = lay_out(FREECELL, Deal(**DEAL))
    walks = (list(wander(FREECELL, dealt, Random(seed), 8)) for seed in range(100))
    dead_end = next(walk for walk in walks if len(walk) < 8)
    stuck, _ = await server.running_race(deal=DEAL, house_rules={"undo": False, "restart": False})
    await stuck.play([msgspec.to_builtins(action) for action, _ in dead_end])
    page = await visit_as(visit, server, stuck.guest, f"r/{stuck.code}")
    await expect(heading(page)).to_have_text("No move left")
    await sees(page, "no undo or restart, your game is over")
