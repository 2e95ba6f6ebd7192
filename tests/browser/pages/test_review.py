"""The review of a game, against the real solver."""

import re

from playwright.async_api import expect

from tests.browser.app.test_every_screen import MARKUP
from tests.browser.pages.test_watching import is_accessible
from tests.browser.support.pages import button, join, link, resign, sees, sees_cards, visit_as
from tests.browser.support.table import Table
from tests.support.lines import winning_line
from tests.support.mistakes import losing_move

GAME = "bakers-game"


def caption(page):
    return page.locator(".review-caption")


async def test_the_first_screen_names_a_new_players_pause_and_wrong_move(server, visit):
    (deal, line), (good, wrong) = winning_line(GAME), losing_move(GAME)
    host = await server.guest(MARKUP)
    code = await server.new_race(host, GAME, seats=2, deal=deal)
    rival = await server.connect(code, host)
    await rival.tell("ready")
    page = await visit(f"{server.url}/r/{code}", "phone")
    await join(page, "North")
    table = await Table(page, server.url, code).dealt()
    await table.switch_auto_play()
    for number, message in enumerate([*line[:good], wrong], 1):
        server.clock.advance(45 if number == 2 else 1)
        sight = await table.look()
        await table.drag(sight.spot(message["from"], message["count"]), sight.spot(message["to"]))
        await table.stored("moves", number)
    await rival.next("snapshot")
    await rival.play(line)
    await resign(page)

    await link(page, "Review my game").click()
    findings = page.locator(".findings button")
    await expect(findings.first).to_contain_text(re.compile(f"Move {good + 1} .* lost the game"))
    await expect(findings.nth(1)).to_contain_text(re.compile("pause of 4. s came before move 2 "))
    for finding in (findings.first, findings.nth(1)):
        await expect(finding).to_be_in_viewport(ratio=1)
    await expect(caption(page)).to_contain_text(f"Move {good + 1} of {good + 1}")
    await expect(page.locator(".moved")).to_have_count(wrong["count"])
    await is_accessible(page)

    await button(page, "Watch the missed win").click()
    await sees(page, f"The solver’s win from move {good}")
    await page.keyboard.press("End")
    await expect(page.locator(".playing-card[data-in^=f]")).to_have_count(52)
    await button(page, "Back to the game").click()
    await button(page, "Play from here").click()
    await expect(button(page, "Hint")).to_be_visible()
    await table.shows(sight.board)


async def test_moves_are_stepped_through_copied_and_pasted_back(server, visit, problems):
    problems.allow("status of 400")
    deal, line = winning_line("freecell")
    north = await server.guest("North")
    [socket] = await server.start(await server.new_race(north, seats=1, deal=deal), north)
    await socket.play([line[0], {"type": "undo"}, *line])
    await socket.finished()
    page = await visit_as(visit, server, north, f"r/{socket.code}/review?move=0", "desktop")
    await sees_cards(page)
    rows = page.get_by_role("list", name="Moves").get_by_role("button")
    await expect(rows).to_have_count(len(line) + 3)
    await expect(rows.nth(1)).to_contain_text("taken back")
    await rows.nth(3).click()
    await page.keyboard.press("ArrowDown")
    await expect(rows.nth(4)).to_be_focused()
    await expect(caption(page)).to_contain_text("Move 4 of")
    await is_accessible(page)

    await button(page, "Copy as text").click()
    moves = await page.get_by_label("The game’s moves").input_value()
    await page.keyboard.press("Escape")
    first = moves.split()[0]
    for pasted, answer in (
        (moves, "from the deal wins"),
        (f"{first} dh", "move 2"),
        ("nonsense", "nonsense"),
    ):
        await button(page, "Paste a solution").click()
        await page.get_by_role("textbox", name="Moves").fill(pasted)
        await button(page, "Step through it").click()
        told = page.get_by_role("alert") if pasted == answer else page.locator(".review-branch")
        await expect(told).to_contain_text(answer, ignore_case=True)


async def test_a_very_long_game_is_listed_in_parts(server, visit):
    north = await server.guest("North")
    code = await server.new_race(north, "athena", seats=1, deal={"number": 1})
    [socket] = await server.start(code, north)
    await socket.play([{"type": "draw"}] * 450)
    await socket.tell("resign")
    await socket.finished()
    page = await visit(f"{server.url}/r/{code}/review?move=0", "desktop")
    await expect(page.locator(".move-number")).to_have_count(400)
    await page.get_by_text("Later moves…").click()
    await expect(caption(page)).to_contain_text("Move 400 of 450")
    await expect(page.locator(".move-number").last).to_have_text("450.")
    await page.keyboard.press("Home")
    await expect(page.locator(".move-list [aria-current]")).to_have_text("The deal")
