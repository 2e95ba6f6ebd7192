"""Measures the boards of many games on one page, which is far cheaper than a page for each."""

import json
from dataclasses import asdict

from tests.browser.support.client import module

# The page's own felt is hidden meanwhile, and back before a frame is painted.
_IN_PLACE_OF_THE_FELT = """async (boards) => {
    const { mountBoard } = await BOARD_VIEW;
    const own = document.querySelector(".felt");
    own.style.display = "none";
    const results = JSON.parse(boards).map(([game, board]) => {
        const view = mountBoard(own.parentElement, game);
        view.show(board);
        const result = (MEASURE)(view.felt);
        view.destroy();
        return result;
    });
    own.style.display = "";
    return JSON.stringify(results);
}"""

# The page's own table is fitted to a new size just before a frame is painted.
_OWN_FELT = """async () => {
    for (let frame = 0; frame < 2; frame += 1) await new Promise(requestAnimationFrame);
    return (MEASURE)(document.querySelector(".felt"));
}"""


async def measure_own(page, measure):
    """Returns what the JavaScript function `measure` gives for the page's own felt."""
    return await page.evaluate(_OWN_FELT.replace("MEASURE", measure))


async def measure_others(page, measure, boards):
    """Returns what `measure` gives for each pair of rules and view, shown in that felt's place."""
    games = [(asdict(rules) | {"piles": rules.piles}, board) for rules, board in boards]
    script = _IN_PLACE_OF_THE_FELT.replace("MEASURE", measure)
    script = script.replace("BOARD_VIEW", module("table/board-view.js"))
    return json.loads(await page.evaluate(script, json.dumps(games)))


def empty_board(rules):
    return {pile: [] for pile in rules.piles}
