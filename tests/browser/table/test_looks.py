"""What the table looks like, at every size and with every preference."""

import base64
from dataclasses import asdict, replace

import pytest

from samedeal_engine.rules import GAMES
from tests.browser.support.table import eventually, practise

SCREENS = [(360, 640), (640, 360), (768, 1024), (1280, 720), (2560, 1440)]

FITS = """() => {
    const felt = document.querySelector(".felt").getBoundingClientRect();
    const page = document.documentElement;
    const inside = ({ left, top, right, bottom }) =>
        left >= felt.left && top >= felt.top && right <= felt.right && bottom <= felt.bottom;
    const boxes = (selector) =>
        [...document.querySelectorAll(selector)].map((each) => each.getBoundingClientRect());
    const slots = boxes(".slot");
    const apart = (a, b) =>
        a === b || a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top;
    return {
        unscrolled: page.scrollWidth <= innerWidth && page.scrollHeight <= innerHeight,
        inside: boxes(".playing-card, .slot, .slot-label").every(inside),
        apart: slots.every((a) => slots.every((b) => apart(a, b))),
        named: boxes(".slot-label").every((a) => slots.every((b) => apart(a, b))),
        readable: slots[0].width >= 32,
    };
}"""
ALL_WELL = {"unscrolled": True, "inside": True, "apart": True, "named": True, "readable": True}

SHOW_LONGEST_PILE = """async (id) => {
    const { mountBoard } = await import("./static/table/board-view.js");
    const { games } = await (await fetch("api/games")).json();
    const game = games.find((each) => each.id === id);
    const board = Object.fromEntries(game.piles.map((pile) => [pile, []]));
    board.t1 = Array(Math.max(...game.tableau) + 12).fill("TH");
    if (game.draw) board.waste = ["2C", "3C", "4C"];
    const area = document.querySelector(".table-area");
    area.replaceChildren();
    mountBoard(area, game).show(board);
}"""

SHOW_NEW_GAME = """async (game) => {
    const { BoardView } = await import("./static/table/board-view.js");
    const area = document.querySelector(".table-area");
    area.replaceChildren();
    new BoardView(area, game);
}"""

NOTE_FLIGHTS = """
window.flown = false;
addEventListener("transitionrun", ({ target }) => { flown ||= target.matches(".playing-card") });
"""

DARKEST_GREY = """async (png) => {
    const bytes = Uint8Array.from(atob(png), (character) => character.charCodeAt(0));
    const image = await createImageBitmap(new Blob([bytes]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.filter = "grayscale(1)";
    context.drawImage(image, 0, 0);
    return Math.min(...context.getImageData(0, 0, image.width, image.height).data);
}"""


async def fits_every_screen(page):
    for width, height in SCREENS:
        await page.set_viewport_size({"width": width, "height": height})
        await eventually(lambda: page.evaluate(FITS), ALL_WELL)


@pytest.mark.parametrize("game", GAMES)
async def test_the_deal_and_the_longest_pile_fit_every_screen_either_way_round(server, visit, game):
    page = await visit()
    await practise(page, server.url, game)
    await fits_every_screen(page)
    await page.evaluate(
        "Object.assign(document.documentElement.dataset, { hand: 'left', layout: 'mirrored' })"
    )
    await page.evaluate(SHOW_LONGEST_PILE, game)
    await fits_every_screen(page)


@pytest.mark.parametrize(
    "rules",
    [
        replace(GAMES["freecell"], cells=8),
        replace(GAMES["freecell"], cells=2),
        replace(GAMES["candike"], draw=3),
    ],
    ids=["more cells", "fewer cells", "a reserve and a fanned waste"],
)
async def test_a_new_game_of_either_family_fits_every_screen(server, visit, rules):
    page = await visit()
    await practise(page, server.url, "freecell")
    await page.evaluate(SHOW_NEW_GAME, asdict(rules) | {"piles": rules.piles})
    await fits_every_screen(page)


async def test_cards_fly_in_at_the_deal_unless_motion_is_reduced(server, visit):
    for motion, flies in [("no-preference", True), ("reduce", False)]:
        page = await visit(size="phone", reduced_motion=motion)
        await page.add_init_script(NOTE_FLIGHTS)
        await practise(page, server.url, "athena")
        assert await page.evaluate("window.flown") is flies


@pytest.mark.parametrize("theme", ["light", "dark"])
async def test_red_and_black_suits_differ_in_a_greyscale_screenshot(server, visit, theme):
    page = await visit(size="phone", color_scheme=theme, device_scale_factor=2)
    await practise(page, server.url, "freecell", {"number": 1})

    async def grey(card):
        box = await page.locator(f'[data-card="{card}"] .index.right').bounding_box()
        png = await page.screenshot(clip=box)
        return await page.evaluate(DARKEST_GREY, base64.b64encode(png).decode())

    for deck in ("two", "four"):
        await page.evaluate("deck => { document.documentElement.dataset.deck = deck }", deck)
        assert (
            min(await grey("6H"), await grey("3D")) > max(await grey("6S"), await grey("9C")) + 30
        )
