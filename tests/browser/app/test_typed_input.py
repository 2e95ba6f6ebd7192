"""Codes, numbers and links as people type and paste them."""

from playwright.async_api import expect

from tests.browser.support.pages import button, code_of, heading, link, sees, sees_cards


async def paste(page, text):
    await page.get_by_label("Invited to a race?").fill(text)
    await button(page, "Find it").click()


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
