"""What the table looks like, at every size and with every preference."""

import base64
from dataclasses import replace

import pytest
import pytest_asyncio
from playwright.async_api import expect

from samedeal_engine.rules import GAMES
from tests.browser.support.boards import empty_board, measure_others, measure_own
from tests.browser.support.table import eventually, practise
from tests.browser.support.wins import win_of

SCREENS = [(360, 640), (640, 360), (768, 1024), (1280, 720), (2560, 1440)]

FITS = """(element) => {
    const felt = element.getBoundingClientRect();
    const page = document.documentElement;
    const inside = ({ left, top, right, bottom }) =>
        left >= felt.left && top >= felt.top && right <= felt.right && bottom <= felt.bottom;
    const boxes = (selector) =>
        [...element.querySelectorAll(selector)].map((each) => each.getBoundingClientRect());
    const slots = boxes(".slot");
    const apart = (a, b) =>
        a === b || a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top;
    return {
        unscrolled: page.scrollWidth <= innerWidth && page.scrollHeight <= innerHeight,
        inside: boxes(".playing-card, .slot, .slot-label").every(inside),
        apart: slots.every((a) => slots.every((b) => apart(a, b))),
        named: boxes(".slot-label").every((a) => slots.every((b) => apart(a, b))),
        readable: slots[0].width >= 32,
        tappable: slots.every(({ x, y, width }) =>
            element.contains(document.elementFromPoint(x + width / 2, y + 5))),
    };
}"""
ALL_WELL = dict.fromkeys(["unscrolled", "inside", "apart", "named", "readable", "tappable"], True)


NOTE_FLIGHTS = """
window.flown = false;
new MutationObserver(() => {
    flown ||= document.getAnimations().some(({ effect }) => effect.target.matches(".playing-card"));
}).observe(document, { attributes: true, subtree: true });
"""

DARKEST_GREY = """async (png) => {
    const bytes = Uint8Array.from(atob(png), (character) => character.charCodeAt(0));
    const image = await createImageBitmap(new Blob([bytes]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.filter = "grayscale(1)";
    context.drawImage(image, 0, 0);
    return Math.min(...context.getImageData(0, 0, image.width, image.height).data);
}"""


def with_longest_pile(rules):
    waste = {"waste": ["2C", "3C", "4C"]} if rules.draw else {}
    return empty_board(rules) | waste | {"t1": ["TH"] * (max(rules.tableau) + 12)}


async def assert_fit_every_screen(page, boards):
    """`boards` maps a name to rules and a view. The page's own table must fit too."""
    for width, height in SCREENS:
        await page.set_viewport_size({"width": width, "height": height})
        await eventually(lambda: measure_own(page, FITS), ALL_WELL)
        results = await measure_others(page, FITS, boards.values())
        for name, result in zip(boards, results, strict=True):
            assert result == ALL_WELL, (name, width, height)


@pytest_asyncio.fixture(loop_scope="session")
async def page(server, visit):
    """This game has the longest title, and so leaves the least room for the felt."""
    return (await practise(await visit(), server.url, "bakers-game")).page


async def test_every_game_s_deal_fits_every_screen(page):
    deals = {game: (rules, win_of(game).views[0]) for game, rules in GAMES.items()}
    await assert_fit_every_screen(page, deals)


async def test_every_game_s_longest_pile_fits_every_screen_the_other_way_round(page):
    await page.evaluate(
        "Object.assign(document.documentElement.dataset, { hand: 'left', layout: 'mirrored' })"
    )
    piles = {game: (rules, with_longest_pile(rules)) for game, rules in GAMES.items()}
    await assert_fit_every_screen(page, piles)


async def test_a_new_game_of_either_family_fits_every_screen(page):
    games = {
        "more cells": replace(GAMES["freecell"], cells=8),
        "fewer cells": replace(GAMES["freecell"], cells=2),
        "a reserve and a fanned waste": replace(GAMES["candike"], draw=3),
    }
    boards = {name: (rules, empty_board(rules)) for name, rules in games.items()}
    await assert_fit_every_screen(page, boards)


async def test_cards_fly_in_at_the_deal_unless_motion_is_reduced(server, visit):
    for motion, flies in [("no-preference", True), ("reduce", False)]:
        page = await visit(size="phone", reduced_motion=motion)
        await page.add_init_script(NOTE_FLIGHTS)
        await practise(page, server.url, "athena")
        assert await page.evaluate("window.flown") is flies


async def test_a_card_that_was_dealt_under_another_shows_its_whole_face_once_uncovered(
    server, visit
):
    page = await visit(size="phone", reduced_motion="no-preference")
    table = await practise(page, server.url, "freecell", {"number": 1})
    pip = page.locator('[data-card="6D"] .body > *')
    await expect(page.locator('[data-card="6S"] .body > *').first).to_be_visible()
    await expect(pip).to_have_count(0)
    await table.keys("1", "c")
    await expect(pip.first).to_be_visible()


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
