import re

from playwright.async_api import expect

from tests.browser.support.pages import (
    button,
    code_of,
    guest_of,
    heading,
    link,
    sees,
    sees_cards,
    visit_as,
)


async def test_a_new_visitor_practises_a_chosen_game_in_two_clicks(server, visit):
    page = await visit(server.url, "phone")
    suggested = await page.locator(".playing-as b").inner_text()
    await page.get_by_role("radio", name="Munger").check()
    await button(page, "Practise").click()
    await sees_cards(page)
    race = await server.race(code_of(page))
    assert (race["game"], race["seats"]) == ("munger", 1)
    assert race["standings"][0]["name"] == suggested


async def test_practice_takes_a_grade_or_a_deal_number_as_people_write_it(server, visit):
    page = await visit(server.url)
    await button(page, "Grade or deal…").click()
    await page.get_by_label("deal number").fill("twelve")
    await button(page, "Deal the cards").click()
    await sees(page, "A deal number is a whole number")
    await page.get_by_label("deal number").fill(" #11,982 ")
    await button(page, "Deal the cards").click()
    await sees_cards(page)
    assert (await server.race(code_of(page)))["deal"] == {"number": 11982}

    await page.go_back()
    await button(page, "Grade or deal…").click()
    await page.get_by_role("radio", name="Hard").check()
    await button(page, "Deal the cards").click()
    await sees_cards(page)
    assert (await server.race(code_of(page)))["grade"] == "hard"


async def test_a_race_is_found_by_a_typed_code_or_a_pasted_message(server, visit, problems):
    problems.allow("404.*api/races/222222")
    code = await server.new_race(await server.guest())
    page = await visit(server.url)

    async def find(typed):
        await page.get_by_label("Invited to a race?").fill(typed)
        await page.keyboard.press("Enter")

    for typed in f" {code[:3].lower()}-{code[3:]} ", f"Race me! http://a.test/r/{code}?via=chat":
        await find(typed)
        await expect(button(page, "Join the race")).to_be_visible()
        assert page.url == f"{server.url}/r/{code}"
        await page.go_back()
    await find("hello")
    await sees(page, "six letters and digits")
    await find("222222")
    await expect(page.locator(".join .form-error")).to_contain_text(re.compile("no race", re.I))


async def test_a_name_can_be_changed_and_a_bad_one_says_why(server, visit, problems):
    problems.allow("400|422")
    page = await visit_as(visit, server, await server.guest("North"), "")
    await button(page, "Change name").click()
    await page.get_by_label("Your name").fill("x" * 33)
    await button(page, "Save").click()
    await sees(page, "at most 32 characters")
    await page.get_by_label("Your name").fill("  South ")
    await button(page, "Save").click()
    await expect(page.locator(".playing-as b")).to_have_text("South")
    assert (await guest_of(page, server)).name == "South"


async def test_a_tab_opened_before_signing_in_does_not_replace_the_guest(server, visit):
    first = await visit(server.url)
    second = await first.context.new_page()
    await second.goto(server.url)
    await expect(button(second, "Practise")).to_be_visible()
    hosts = set()
    for page in first, second:
        await button(page, "Race a friend").click()
        await sees(page, "Invite players")
        hosts.add((await server.race(code_of(page)))["host"])
    assert len(hosts) == 1


async def test_settings_follow_the_system_change_mid_game_and_last(server, visit):
    page = await visit(server.url, color_scheme="dark")
    await button(page, "Practise").click()
    await sees_cards(page)
    root = page.locator("html")
    await expect(root).to_have_attribute("data-theme", "dark")
    await button(page, "Settings").click()
    for choice in "Light", "Four colours", "Left-handed":
        await page.get_by_role("radio", name=choice).check()
    await page.reload()
    for name, value in {"theme": "light", "deck": "four", "hand": "left"}.items():
        await expect(root).to_have_attribute(f"data-{name}", value)


async def test_a_link_moves_a_guest_to_another_browser_once(server, visit, problems):
    problems.allow(r"status of 4\d\d.*api/session")
    north = await server.guest("North")
    page = await visit_as(visit, server, north, "")
    await button(page, "Your profile: North").click()
    await link(page, "Move to or from another browser").click()
    await button(page, "Get a code").click()
    url = await page.get_by_label("Link for your other browser").input_value()

    phone, stranger = await visit(url, "phone"), await visit(url)
    await button(phone, "Use the code").click()
    await expect(heading(phone)).to_have_text("North")
    assert (await guest_of(phone, server)).id == north.id
    await button(stranger, "Use the code").click()
    await sees(stranger, "That code is wrong, used")


async def test_a_browser_that_blocks_storage_still_plays_and_takes_settings(server, visit):
    page = await visit()
    await page.add_init_script("Object.defineProperty(window, 'localStorage', { value: null })")
    await page.goto(server.url)
    await button(page, "Practise").click()
    await sees_cards(page)
    await button(page, "Auto-play").click()
    await expect(button(page, "Auto-play")).to_have_attribute("aria-pressed", "false")


async def test_going_home_during_an_outage_still_offers_the_unfinished_game(
    server, visit, problems
):
    problems.allow("WebSocket|net::ERR_")
    page = await visit()
    await page.clock.install()
    await page.goto(server.url)
    await button(page, "Practise").click()
    await sees_cards(page)
    await server.stop()
    await link(page, "Home").click()
    await sees(page, "Waiting for the server")
    await server.open()
    await page.clock.fast_forward(3000)
    await expect(link(page, "Resume")).to_be_visible()
