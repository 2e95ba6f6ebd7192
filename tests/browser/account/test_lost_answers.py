"""The server has made a change to an account, but the browser never hears of it."""

import pytest
from playwright.async_api import expect

from samedeal_server.db.database import DatabaseUnavailable
from samedeal_server.features.accounts import queries as accounts
from tests.browser.support.pages import (
    PASSWORD,
    button,
    claim,
    guest_of,
    heading,
    sees,
    sees_cards,
    submit,
    visit_as,
)
from tests.support.features.people import claimed, try_sign_in
from tests.support.wire import eventually


@pytest.fixture(autouse=True)
def _failed_requests(problems):
    problems.allow(r"net::ERR_|(40[039]|503) .*api/")


async def lose_answer(page, server, path, *, cookie_arrives=False, then=None):
    """Lets the next request to `path` reach the server, but not its answer the page."""

    async def lose(route):
        if cookie_arrives:
            await route.fetch()
        else:
            cookies = [f"{each['name']}={each['value']}" for each in await page.context.cookies()]
            body, headers = route.request.post_data_json, {"Cookie": "; ".join(cookies)}
            await server.post(f"/api/{path}", body, headers=headers)
        if then:
            await then()
        await route.abort()

    await page.route(f"**/api/{path}", lose, times=1)


async def shows_a_code_that_works(page, server):
    code = (
        await page.get_by_label("Recovery code", exact=True)
        .and_(page.locator("textarea"))
        .input_value()
    )
    assert (await try_sign_in(server, "North", recovery_code=code)).status == 201


async def test_claiming(server, visit):
    page = await visit_as(visit, server, await server.guest("North"), "account")
    await lose_answer(page, server, "me/claim")
    await submit(page, "Claim this name", new_password=PASSWORD)
    await shows_a_code_that_works(page, server)


async def test_claiming_when_the_database_fails_just_after_the_commit(server, visit, monkeypatch):
    database, write = server.database, server.database.write

    async def fail_after_claim(query, *args, **kwargs):
        result = await write(query, *args, **kwargs)
        if query is accounts.claim:
            raise DatabaseUnavailable("the line was cut")
        return result

    monkeypatch.setattr(database, "write", fail_after_claim)
    page = await visit_as(visit, server, await server.guest("North"), "account")
    await submit(page, "Claim this name", new_password=PASSWORD)
    await shows_a_code_that_works(page, server)


@pytest.mark.parametrize("way_back", ["retry", "reconnect", "reload"])
async def test_claiming_before_a_long_outage(server, visit, way_back):
    """A page whose socket reconnects learns of the claim by itself, as a reloaded one does."""
    page = await visit_as(visit, server, await server.guest("North"), "account")
    await page.clock.install()

    async def begin_outage():
        if way_back == "retry":
            await page.context.route("**/api/**", lambda route: route.abort())
        else:
            await page.context.set_offline(True)

    await lose_answer(page, server, "me/claim", then=begin_outage)
    async with page.expect_event("requestfailed"):
        await submit(page, "Claim this name", new_password=PASSWORD)

    async def has_given_up():
        await page.clock.fast_forward(2000)
        return await page.get_by_text("The server cannot be reached").is_visible()

    await eventually(has_given_up)
    await page.context.set_offline(False)
    await page.context.unroute_all()
    if way_back == "reload":
        await page.reload()
    if way_back == "retry":
        await button(page, "Claim this name").click()
    else:
        await button(page, "Make a new one").click()
        await submit(page, "Make the code", current_password=PASSWORD)
    await shows_a_code_that_works(page, server)


async def test_a_new_recovery_code(server, visit):
    page = await visit_as(visit, server, await claim(server, "North"), "account")
    await lose_answer(page, server, "me/recovery-code")
    await button(page, "New recovery code").click()
    await submit(page, "Make the code", current_password=PASSWORD)
    await shows_a_code_that_works(page, server)


@pytest.mark.parametrize("cookie_arrives", [False, True])
async def test_recovering(server, visit, cookie_arrives):
    _, code = await claimed(server, "North")
    page = await visit(f"{server.url}/sign-in/recover")
    await lose_answer(page, server, "session", cookie_arrives=cookie_arrives)
    proof = {"username": "North", "one_time_code": code, "new_password": "second password"}
    await submit(page, "Reset and sign in", **proof)
    await shows_a_code_that_works(page, server)


async def test_changing_the_password(server, visit):
    page = await visit_as(visit, server, await claim(server, "North"), "account")
    await lose_answer(page, server, "me/password")
    await button(page, "Change password").click()
    await submit(page, "Change it", current_password=PASSWORD, new_password="second password")
    await sees(page, "Your password is changed")
    assert (await try_sign_in(server, "North", "second password")).status == 201


async def test_deleting(server, visit):
    page = await visit_as(visit, server, await server.guest("North"), "account")
    await lose_answer(page, server, "me/delete")
    await button(page, "Delete this guest").click()
    await button(page, "Delete for good").click()
    await sees(page, "You are deleted")


async def test_a_transfer_leaves_both_guests_as_they_were_and_says_what_to_do(server, visit):
    north, south = await server.guest("North"), await server.guest("South")
    code = (await server.post("/api/me/transfer", by=north))["code"]
    page = await visit_as(visit, server, south, f"transfer#{code}")
    await lose_answer(page, server, "session")
    await button(page, "Use the code").click()
    await sees(page, "The server cannot be reached")
    await button(page, "Use the code").click()
    await sees(page, "get a new code there")
    assert await guest_of(page, server) == south


async def test_a_first_guest_whose_cookie_arrived_plays_on(server, visit):
    page = await visit(server.url)
    await expect(heading(page)).to_be_visible()
    await lose_answer(page, server, "session", cookie_arrives=True)
    await button(page, "Practise").click()
    await sees_cards(page)
    assert await server.sql("SELECT count(*) FROM players") == [(1,)]
