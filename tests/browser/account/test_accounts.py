import json
from urllib.parse import urlencode

from playwright.async_api import expect

from tests.browser.support.pages import (
    PASSWORD,
    button,
    claim,
    forget_player,
    guest_of,
    heading,
    link,
    sees,
    sees_cards,
    submit,
    visit_as,
    win_daily,
)
from tests.support.features.people import operate


async def test_a_guest_claims_a_name_signs_in_again_and_recovers_it(server, visit, problems):
    problems.allow("403.*api/session")
    north = await server.guest("North")
    page = await visit_as(visit, server, north, "")
    await button(page, "Your profile: North").click()
    await link(page, "Claim your name").click()
    await submit(page, "Claim this name", new_password=PASSWORD)
    code = await page.get_by_label("Recovery code").input_value()
    await button(page, "I have saved it").click()
    await button(page, "Change password").click()
    await submit(page, "Change it", current_password=PASSWORD, new_password="second password")
    await sees(page, "Your password is changed")

    await button(page, "Sign out").click()
    await expect(heading(page)).to_have_text("Sign in")
    await submit(page, "Sign in", username="north", current_password=PASSWORD)
    await expect(page.locator(".form-error")).not_to_be_empty()
    await submit(page, "Sign in", current_password="second password")
    await expect(button(page, "Your profile: North")).to_be_visible()

    await forget_player(page)
    await page.goto(f"{server.url}/sign-in")
    await link(page, "Forgot your password?").click()
    await expect(heading(page)).to_have_text("Reset your password")
    proof = {"username": "North", "one_time_code": code.lower(), "new_password": PASSWORD}
    await submit(page, "Reset and sign in", **proof)
    await sees(page, "Save your recovery code")
    assert await page.get_by_label("Recovery code").input_value() not in ("", code)
    assert (await guest_of(page, server)).id == north.id


async def test_an_account_is_exported_and_deleted(server, visit):
    north = await claim(server, "North")
    page = await visit_as(visit, server, north, "account")
    async with page.expect_download() as saving:
        await button(page, "Export my data").click()
    export = json.loads((await (await saving.value).path()).read_bytes())
    assert export["player"]["id"] == north.id
    await button(page, "Delete my account").click()
    await submit(page, "Delete for good", current_password=PASSWORD)
    await sees(page, "You are deleted")
    assert (await server.get(f"/api/players/{north.id}"))["name"] == "Deleted player"


async def test_signing_out_everywhere_shows_in_a_game_on_another_device(server, visit):
    north = await claim(server, "North")
    phone = await visit_as(visit, server, north, "")
    await button(phone, "Practise").click()
    await sees_cards(phone)
    page = await visit_as(visit, server, north, "account")
    await button(page, "Sign out everywhere").click()
    await button(page.get_by_role("dialog"), "Sign out everywhere").click()
    await sees(phone, "You were signed out")
    await link(phone, "Sign in").click()
    await submit(phone, "Sign in", username="North", current_password=PASSWORD)
    await sees_cards(phone)


async def test_a_banned_player_is_told_so(server, visit, problems):
    problems.allow("403")
    north = await server.guest("North")
    await server.sql("UPDATE players SET banned_at = seen_at")
    page = await visit_as(visit, server, north, "")
    await expect(heading(page)).to_have_text("You are banned")


async def test_a_suggested_name_that_is_claimed_does_not_stop_a_first_game(server, visit, problems):
    problems.allow("409.*api/session")
    page = await visit(server.url)
    await claim(server, await page.locator(".playing-as b").inner_text())
    await button(page, "Practise").click()
    await sees_cards(page)


async def test_a_refused_name_is_explained_unless_it_was_suggested(server, visit, problems):
    problems.allow("400.*api/session")
    code = await server.new_race(await server.guest("North"))
    page = await visit(f"{server.url}/r/{code}", "phone")
    field = page.get_by_label("Your name")
    suggested = await field.input_value()
    await field.fill("Samedeal 0fficial")
    await field.press("Enter")
    await sees(page, "could pass for this site or its staff")
    await operate(server, "blocklist", "block", suggested.split()[1])
    await field.fill(suggested)
    await field.press("Enter")
    await sees(page, "Guest #")


async def test_a_board_marks_claimed_names_and_filters_to_them(server, visit):
    await win_daily(server, await server.guest("South"), 30)
    await win_daily(server, await claim(server, "North"), 90)
    page = await visit(f"{server.url}/leaderboards")
    await expect(page.locator("td .name")).to_have_text(["South", "North"])
    await expect(page.get_by_role("img", name="Claimed name")).to_have_count(1)
    await page.get_by_label("Claimed names only").click()
    await expect(page.locator("td .name")).to_have_text(["North"])
    await link(page, "Ladder").click()
    await expect(heading(page)).to_have_text("FreeCell ladder")
    await expect(page.get_by_label("Claimed names only")).to_be_checked()


async def test_signing_in_leads_back_to_an_address_with_a_query(server, visit):
    await claim(server, "North")
    wanted = "leaderboards/athena/week?claimed=true"
    page = await visit(f"{server.url}/sign-in?{urlencode({'next': wanted})}")
    await page.get_by_label("Name", exact=True).fill("North")
    await page.get_by_label("Password").fill(PASSWORD)
    await button(page, "Sign in").click()
    await expect(page).to_have_url(f"{server.url}/{wanted}")
