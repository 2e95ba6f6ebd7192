"""What must hold on every page: accessible, within a phone's width, with names as text."""

from datetime import timedelta
from pathlib import Path

import pytest
from msgspec.structs import replace
from playwright.async_api import expect

from tests.browser.support.pages import (
    DAY,
    DEAL,
    LINE,
    PASSWORD,
    button,
    claim,
    finished_race,
    link,
    new_club,
    sees,
    sees_cards,
    sees_ghost_offer,
    visit_as,
    win_daily,
)
from tests.support.features.counts import recount
from tests.support.features.daily import pass_days, play_daily
from tests.support.features.matches import queue, rated_race
from tests.support.features.moderation import new_moderator, report
from tests.support.features.overlays import new_key
from tests.support.features.social import challenge, follow, online
from tests.support.programs import missing

AXE = Path(__file__).parents[3] / "node_modules" / "axe-core" / "axe.min.js"
MARKUP = "<img src=x onerror=alert(1)>'\"&"
WIDE_AND_RIGHT_TO_LEFT = "ש" + "W" * 30 + "!"

SERIOUS_FINDINGS = """async (options) =>
    (await axe.run({ resultTypes: ["violations"], preload: false, ...options }))
        .violations.filter(({ impact }) => ["serious", "critical"].includes(impact))
        .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))"""
# A theme changes nothing but colours, so the second theme needs only axe's rules about those.
RULES_BY_THEME = {"light": {}, "dark": {"runOnly": ["color-contrast", "link-in-text-block"]}}
TOO_WIDE_WITH_LARGE_TEXT = """() => {
    const root = document.documentElement;
    root.style.fontSize = "200%";
    const tooWide = [root, ...document.querySelectorAll("dialog")]
        .filter((each) => each.scrollWidth > each.clientWidth)
        .map((each) => `${each.tagName}: ${each.scrollWidth} px`);
    root.style.fontSize = "";
    return tooWide;
}"""
GO = """(path) => {
    history.pushState(null, "", new URL(path, document.baseURI));
    dispatchEvent(new PopStateEvent("popstate"));
}"""


async def go(page, path):
    """Moves within the app as its links do, which keeps axe loaded."""
    await page.evaluate(GO, path)
    await expect(page.locator("main")).not_to_have_attribute("aria-busy", "true")


async def every_screen(server, visit, size):
    """Yields the page at each screen in turn, peopled by players with awkward names."""
    me, rival = await server.guest(MARKUP), await server.guest(WIDE_AND_RIGHT_TO_LEFT)
    await win_daily(server, me)
    server.clock.advance(DAY)
    await win_daily(server, rival)
    await win_daily(server, me)
    over = await finished_race(server, rival, me)
    server.settings = replace(server.settings, countdown=60)
    await server.restart()
    code = await server.new_race(rival, seats=2, deal=DEAL)
    socket = await server.connect(code, rival)
    await socket.tell("ready")

    page = await visit_as(visit, server, me, "", size)
    for opener in "Group or class…", "Grade or deal…", "Change name", "Settings":
        await button(page, opener).click()
        yield page
        await page.keyboard.press("Escape")
    yield page
    for path, last_to_load in {
        "daily/freecell": "Share your result",
        "leaderboards/freecell/week": MARKUP,
        f"players/{rival.id}": "History",
        "transfer": "Get a code",
        "learn/freecell": "FreeCell",
        "nowhere": "Not found",
        f"r/{over}": "Cards home over time",
        f"r/{over}/replay": "Move 0 of",
        f"r/{code}": "invites you",
    }.items():
        await go(page, path)
        await sees(page.get_by_role("main"), last_to_load)
        yield page

    await button(page, "Join the race").click()
    await sees(page, "Invite players")
    yield page
    await button(page, "I’m ready").click()
    await expect(page.locator(".count-card")).to_be_visible()
    yield page
    server.clock.advance(60)
    await socket.next("snapshot")
    await socket.play(LINE[:40])
    await sees_cards(page)
    yield page
    await go(page, f"r/{code}/watch")
    await expect(link(page, "Back to your game")).to_be_visible()
    yield page


async def busy_club(server, organiser, member):
    """The club and its event, with a result in it and someone waiting to join."""
    club = await new_club(server, organiser, member, name=MARKUP)
    await server.request("PATCH", f"/api/clubs/{club['id']}", {"approval": True}, by=organiser)
    invitation = {"invitation": club["invitation"]}
    await server.post("/api/memberships", invitation, by=await server.guest("Brisk Otter"))
    closes_at = (server.clock.now() + timedelta(days=1)).isoformat()
    plan = {"name": MARKUP, "games": ["freecell", "athena"], "closes_at": closes_at}
    event = await server.post(f"/api/clubs/{club['id']}/events", plan, by=organiser)
    attempt = await server.post(f"/api/events/{event['id']}/deals/1", by=member)
    [socket] = await server.start(attempt["code"], member)
    await socket.play(await server.winning_line(socket.code))
    await win_daily(server, member)
    return club, event


async def community_screens(server, visit, size):
    """The same for quick match, ghosts, accounts and clubs."""
    me, rival = await server.guest(MARKUP), await claim(server, WIDE_AND_RIGHT_TO_LEFT)
    for players in (rival, me), (me, rival):
        winner, loser = await rated_race(server, *players)
        await winner.play(await server.winning_line(winner.code))
        await loser.tell("resign")
        await winner.finished()
    await server.sql("UPDATE ratings SET on_ladder = true")
    await recount(server)
    club, event = await busy_club(server, me, rival)

    page = await visit(server.url, size)
    await sees(page, "Race a friend")
    for path, last_to_load in {
        f"clubs/join/{club['invitation']}": "Ask to join",
        "sign-in": "Forgot your password?",
        "sign-in/recover": "Recovery code",
    }.items():
        await go(page, path)
        await sees(page.get_by_role("main"), last_to_load)
        yield page
    await page.context.add_cookies([{"name": "samedeal", "value": me.token, "url": server.url}])
    await page.goto(server.url)
    await sees(page, "Race a friend")
    for path, last_to_load in {
        f"r/{winner.code}": "Your rating",
        f"players/{rival.id}": "Rated races",
        "leaderboards/freecell/ladder": "You are 1st, with a rating of",
        "clubs": "You organise it",
        f"events/{event['id']}": "Download CSV",
        f"clubs/{club['id']}": "Admit",
    }.items():
        await go(page, path)
        await sees(page.get_by_role("main"), last_to_load)
        yield page
    for opener in "New event", "Club settings":
        await button(page, opener).click()
        yield page
        await page.keyboard.press("Escape")

    await go(page, "account")
    await page.get_by_label("New password").fill(PASSWORD)
    yield page
    await button(page, "Claim this name").click()
    await sees(page, "Save your recovery code")
    yield page
    await button(page, "I have saved it").click()
    await sees(page, "Signing in")
    yield page

    await go(page, f"beat/{winner.code}/{me.id}")
    await expect(button(page, "Race the ghost")).to_be_visible()
    yield page
    await button(page, "Race the ghost").click()
    await sees_cards(page)
    yield page
    await link(page, "Home").click()
    await button(page, "Quick match").click()
    await sees_ghost_offer(page, server)
    yield page
    await queue(server, rival)
    await sees(page, "Opponent found")
    yield page


async def people_screens(server, visit, size):
    """The same for a busy home page, challenges and the queue's bar."""
    me, rival = await server.guest("North"), await server.guest(MARKUP)
    wide = await claim(server, WIDE_AND_RIGHT_TO_LEFT)
    winner, loser = await rated_race(server, wide, rival)
    await winner.play(await server.winning_line(winner.code))
    await loser.tell("resign")
    await server.connect(await server.new_race(rival, listed=True, first_to=3), rival)
    await queue(server, wide, "athena,double-forecell")
    await online(server, wide)
    for other in rival, wide:
        await follow(server, me, other)
    await challenge(server, wide, me, first_to=3)

    page = await visit_as(visit, server, me, "", size)
    await sees(page.get_by_role("main"), "A challenge from")
    await button(page, "Challenge").first.click()
    yield page
    await page.keyboard.press("Escape")
    yield page
    await button(page, "Quick match").click()
    await sees(page, "Someone is waiting in Athena")
    yield page
    await link(page, "People").click()
    await page.get_by_label("Find a player").fill(MARKUP)
    await expect(page.get_by_role("search").get_by_role("listitem")).to_have_count(1)
    yield page


async def daily_screens(server, visit, size):
    """The same for the morning after a daily, its histogram, the calendar and the overall board."""
    me, rival = await server.guest(MARKUP), await server.guest(WIDE_AND_RIGHT_TO_LEFT)
    await follow(server, me, rival)
    await win_daily(server, me)
    await pass_days(server)
    await win_daily(server, rival)
    await play_daily(server, await server.guest("West"), moves=9)
    code = await win_daily(server, me, seconds=400)
    await play_daily(server, me, "munger", moves=3)
    await pass_days(server)

    page = await visit_as(visit, server, me, "", size)
    await sees(page, "Yesterday’s FreeCell: 2nd of 3")
    yield page
    for path, last_to_load in {
        f"r/{code}": "among people you follow",
        "daily/calendar?date=2031-03-13": "Compare with the winner",
        "leaderboards/overall/week?following=true": "You are 1st",
        "daily/freecell": "median",
    }.items():
        await go(page, path)
        await sees(page.get_by_role("main"), last_to_load)
        yield page


async def bot_screens(server, visit, size):
    """The same for a bot account's challenge, race, overlay and page, and what it sees itself."""
    me, bot = await server.guest("North"), await server.bot(WIDE_AND_RIGHT_TO_LEFT)
    code = (await challenge(server, bot, me))["code"]
    page = await visit_as(visit, server, me, "", size)
    await sees(page.get_by_role("main"), "A challenge from")
    yield page
    sockets = await server.start(code, bot, me)
    key = await new_key(server, me, race=code)
    await sockets[0].play(await server.winning_line(code))
    await sockets[1].tell("resign")
    for path, last_to_load in {
        f"r/{code}": "Cards home over time",
        f"players/{bot.id}": "A program plays on this account",
    }.items():
        await go(page, path)
        await sees(page.get_by_role("main"), last_to_load)
        yield page
    await page.goto(f"{server.url}/overlay#{key['key']}")
    await expect(page.get_by_role("region", name="Race").locator(".bot-account")).to_have_count(1)
    yield page

    page = await visit_as(visit, server, bot, "", size)
    await sees(page, "Practice for a bot account")
    yield page


async def moderation_screens(server, visit, size):
    """The same for a report, a club's strikes and the moderators' console."""
    console = await new_moderator(server)
    me, rival, wide = (
        console.guest,
        await server.guest(MARKUP),
        await server.guest(WIDE_AND_RIGHT_TO_LEFT),
    )
    club, event = await busy_club(server, me, rival)
    code = await finished_race(server, wide, rival)
    for subject in {"player": wide.id, "code": code}, {"player": rival.id}, {"club": club["id"]}:
        await report(
            server, wide if "code" not in subject else rival, f"{MARKUP} {'W' * 300}", **subject
        )
    for path, body in {"blocklist": {"word": "W" * 30}, "invitations": {"note": MARKUP}}.items():
        await server.post(f"/api/moderation/{path}", body, by=me)

    page = await visit_as(visit, server, me, f"events/{event['id']}", size)
    await button(page, "Strike a result").click()
    await page.get_by_role("combobox").select_option(index=1)
    await page.get_by_label("Reason").fill(f"{MARKUP} {'W' * 100}")
    yield page
    await button(page, "Strike it").click()
    await sees(page, "Struck by the organiser")
    yield page
    await go(page, "leaderboards/freecell/day")
    await button(page, "Report").click()
    await sees(page, "What is wrong?")
    yield page
    await go(page, "moderation/queue")
    await page.get_by_text("Give your own reason").first.click()
    await button(page, "Rename").first.click()
    await expect(button(page, "Undo")).to_be_visible()
    yield page
    for view, last_to_load in {
        "": "Deal pool",
        "/log": "as organiser",
        "/blocklist": "Blocked on",
        "/invitations": "Used by",
    }.items():
        await go(page, f"moderation{view}")
        await sees(page.get_by_role("main"), last_to_load)
        yield page


async def assert_accessible(page):
    # What is busy is dimmed, and a page takes a moment to brighten again.
    await expect(page.locator("main[aria-busy], .busy")).to_have_count(0)
    for main in await page.locator("main").all():
        await expect(main).to_have_css("opacity", "1")
    if not await page.evaluate("'axe' in window"):
        await page.evaluate(AXE.read_text(encoding="utf-8"))
    for theme, rules in RULES_BY_THEME.items():
        await page.emulate_media(color_scheme=theme)
        await page.locator(f"html[data-theme={theme}]").wait_for()
        assert await page.evaluate(SERIOUS_FINDINGS, rules) == [], (page.url, theme)


@pytest.mark.timeout(600)  # some thirty runs of axe
@pytest.mark.parametrize("size", ["phone", "desktop"])
@pytest.mark.parametrize(
    "tour",
    [
        every_screen,
        community_screens,
        people_screens,
        daily_screens,
        bot_screens,
        moderation_screens,
    ],
)
async def test_every_screen_is_accessible_fits_and_keeps_names_as_text(server, visit, size, tour):
    """On a phone a screen must also fit with text of twice the size."""
    if not AXE.exists():
        missing("axe is not installed: run `npm ci`")
    async for page in tour(server, visit, size):
        await assert_accessible(page)
        assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
        await expect(page.locator("img[src=x]")).to_have_count(0)
        if size == "phone":
            assert await page.evaluate(TOO_WIDE_WITH_LARGE_TEXT) == [], page.url
