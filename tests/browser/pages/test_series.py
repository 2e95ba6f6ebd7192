"""A class on a projector, over several rounds."""

import pytest
from playwright.async_api import expect

from tests.browser.support.pages import (
    DAY,
    DEAL,
    LINE,
    button,
    heading,
    join,
    link,
    panel,
    resign,
    sees,
    sees_cards,
    sees_rows,
    visit_as,
)
from tests.support.wire import eventually


async def projector_with(server, visit, *names):
    """A watching teacher's page, and the sockets of pupils who are ready."""
    teacher = await server.guest("Teacher")
    code = await server.new_race(teacher, deal=DEAL)
    pupils = [await server.connect(code, await server.guest(name)) for name in names]
    for pupil in pupils:
        await pupil.tell("ready")
    return await visit_as(visit, server, teacher, f"r/{code}/watch", "desktop"), *pupils


async def confirm(page, label):
    await button(page, label).click()
    await button(page.get_by_role("dialog"), label).click()


async def test_the_next_lobby_names_who_is_missing_and_follows_the_round_before(server, visit):
    page, north, absent = await projector_with(server, visit, "North", "Absent")
    await button(page, "Start the race").click()
    await north.next("snapshot")
    await absent.close()
    await north.play(LINE)
    await button(page, "Open the next round").click()
    await expect(page.locator(".roster [data-state=missing] .name")).to_have_text(
        ["Absent", "North"]
    )
    await sees(page, "Round 1 is still being played")

    async with page.context.expect_page() as opened:
        await link(page, "Watch or end it").click(modifiers=["ControlOrMeta"])
    await confirm(await opened.value, "End the round")
    await north.race_where(lambda race: race["ends_ms"] < race["time_limit"] * 1000)
    server.clock.advance(15)
    await sees_rows(panel(page, "Series"), [(1, "North", 1, 1), (2, "Absent", 0, 0)])


async def test_a_teacher_removes_one_of_two_namesakes_and_lets_them_back(server, visit):
    page, first = await projector_with(server, visit, "Sam")
    pupil = await visit(f"{server.url}/r/{first.code}", "phone")
    await join(pupil, "Sam")
    tag = await pupil.locator(".roster li", has_text="you").locator(".tag").first.inner_text()
    await page.get_by_role("button", name=tag).click()
    await button(page.get_by_role("dialog"), "Remove").click()
    await sees(pupil, "The host has removed you")
    await page.get_by_text("Removed: 1").click()
    await page.get_by_role("button", name="Let back").click()
    await expect(page.locator(".roster li", has_text=tag)).to_have_attribute(
        "data-state", "waiting"
    )
    await expect(button(pupil, "I’m ready")).to_be_visible()


async def test_a_projector_shows_whole_names(server, visit):
    names = [f"Maximiliane Oberhuber-Lindqvist{letter}" for letter in "ABCDEFGH"]
    page, *_ = await projector_with(server, visit, *names)
    shown = page.locator(".roster .name")
    await expect(shown).to_have_text(names)
    assert await shown.evaluate_all("all => all.every(e => e.scrollWidth <= e.clientWidth)")


@pytest.mark.parametrize("crowd", [0, 4, 14])
async def test_a_lobby_splits_no_word_of_a_name_to_make_room_for_tags(server, visit, crowd):
    names = ["Samantha", "Samantha", "Maximiliana Featherston", *["Alex"] * crowd]
    page, pupil, *_ = await projector_with(server, visit, *names)
    split = """all => all.filter((name) => {
        const lines = new Range();
        lines.selectNodeContents(name);
        return lines.getClientRects().length > name.textContent.split(" ").length;
    }).map((name) => name.textContent)"""

    async def check(count):
        shown = page.locator(".roster .name")
        await expect(shown).to_have_count(count)
        for width in 360, 768, 1024, 1280, 1920:
            await page.set_viewport_size({"width": width, "height": 800})
            assert await shown.evaluate_all(split) == [], width

    await pupil.tell("unready")
    await check(len(names))
    await link(page, "Play in this race").click()
    await button(page, "Join the race").click()
    await check(len(names) + 1)


async def test_pupils_may_start_only_once_the_teacher_has_left_the_replay_too(server, visit):
    page, north = await projector_with(server, visit, "North")
    await button(page, "Start the race").click()
    await north.next("snapshot")
    await north.play(LINE)
    await link(page, "Watch the replay").click()
    await expect(heading(page)).to_have_text("FreeCell replay")
    pupil = await visit_as(visit, server, north.guest, f"r/{north.code}")
    await button(pupil, "Rematch").click()
    await sees(pupil, "1 of 1 ready")
    audience = server.rooms.in_memory((await server.race(north.code))["rematch"]).audience
    await eventually(lambda: len(audience) == 2)

    await page.close()
    await eventually(lambda: len(audience) == 1)
    await expect(button(pupil, "Start the race")).to_be_hidden()
    server.clock.advance(60)
    await button(pupil, "Start the race").click()
    await sees_cards(pupil)


async def test_a_race_in_which_nobody_moved_shows_no_place(server, visit):
    guest = await server.guest()
    page = await visit_as(visit, server, guest, f"r/{await server.new_race(guest)}")
    await join(page)
    await button(page, "Start the race").click()
    await resign(page)
    await expect(heading(page)).to_have_text("Nobody made a move")
    await expect(page.get_by_text("1st")).to_have_count(0)
    await expect(panel(page, "Series").locator(".place")).to_have_text("–")


async def test_a_lobby_that_has_expired_offers_no_deal(server, visit, problems):
    problems.allow("status of 404")
    guest = await server.guest()
    code = (await server.post("/api/daily/freecell", by=guest))["code"]
    page = await visit_as(visit, server, guest, f"r/{code}")
    await expect(button(page, "Deal the cards")).to_be_visible()
    server.clock.advance(DAY)
    await expect(heading(page)).to_have_text("This lobby has expired")
    await expect(button(page, "Deal the cards")).to_have_count(0)


async def test_a_new_deal_keeps_the_grade_that_was_asked_for(server, visit):
    guest = await server.guest()
    (socket,) = await server.start(await server.new_race(guest, seats=1, grade="hard"), guest)
    await socket.tell("resign")
    page = await visit_as(visit, server, guest, f"r/{socket.code}")
    await button(page, "New deal").click()
    await sees_cards(page)
    assert await server.sql("SELECT grade FROM races") == [("hard",), ("hard",)]
