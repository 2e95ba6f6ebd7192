"""Codes, numbers and links as people type and paste them."""

import json
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.browser.support.pages import button, code_of, heading, link, sees, sees_cards

EXAMPLES = json.loads((Path(__file__).parents[2] / "data/typed_input.json").read_text("utf-8"))
LISTS = [
    *(
        [typed, [10, 6, 4]]
        for typed in ("10, 6, 4", "10,6,4,", "10 6 4", "۱۰، ۶، ۴", "１０、６、４")
    ),
    ["1,500, 750", [1500, 750]],
    ["200,100", [200, 100]],
    ["", []],
    *([typed, None] for typed in ("1,000,500", "1 000, 500", "10, six", "2.5, 1", "10, -1")),
]
READ_ALL = """async ([name, examples]) => {
    const read = (await import("./static/app/input.js"))[name];
    return examples.map(([typed]) => [typed, read(typed)]);
}"""


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


async def paste(page, text):
    await page.get_by_label("Invited to a race?").fill(text)
    await button(page, "Find it").click()


async def test_the_browser_reads_input_as_the_server_does(server, visit):
    page = await visit(server.url)
    for name, examples in [
        ("cleanCode", EXAMPLES["codes"]),
        ("cleanNumber", EXAMPLES["numbers"]),
        ("findPage", EXAMPLES["pages"]),
        ("cleanNumbers", LISTS),
    ]:
        assert await page.evaluate(READ_ALL, [name, examples]) == examples


async def test_an_address_works_with_the_punctuation_of_a_chat(server, visit):
    page = await visit()
    for ending in ".", ")!", "。", "\u200f":
        await page.goto(f"{server.url}/daily/freecell{ending}")
        await expect(heading(page)).to_have_text("Daily FreeCell")
        assert page.url == f"{server.url}/daily/freecell"
    await page.goto(f"{server.url}/!")
    await expect(button(page, "Practise")).to_be_visible()


async def test_the_join_box_takes_a_code_or_any_of_our_links(server, visit):
    runner, rival = await server.running_race(2, "athena", deal={"number": 1})
    await runner.play([{"type": "draw"}])
    for each in runner, rival:
        await each.send({"type": "resign"})
    await runner.race_where(lambda race: race["status"] == "finished")
    code = await server.new_race(await server.guest())
    page = await visit(server.url)

    await paste(page, "".join(chr(ord(each) + 0xFEE0) for each in code) + ".")
    await page.wait_for_url(f"{server.url}/r/{code}")
    await page.go_back()
    await paste(page, f"Beat my run ({server.url}/beat/{runner.code}/{runner.guest.id}).")
    await expect(button(page, "Race the ghost")).to_be_visible()
    await link(page, "Play").click()
    await paste(page, "https://elsewhere.test/news")
    await sees(page, "A race’s code has at least six")


async def test_a_deal_number_may_be_in_any_digits(server, visit):
    page = await visit(server.url)
    await button(page, "Grade or deal…").click()
    await page.get_by_label("Or a deal number").fill("۶۱۷")
    await button(page, "Deal the cards").click()
    await sees_cards(page)
    assert (await server.get(f"/api/races/{code_of(page)}"))["deal"] == {"number": 617}
