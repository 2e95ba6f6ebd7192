"""What a person does on the pages around the table."""

from playwright.async_api import expect

from samedeal_server.features.matchmaking.service import GHOST_AFTER_SECONDS
from tests.support.lines import winning_line
from tests.support.wire import Guest, eventually

SIZES = {"phone": (360, 640), "landscape": (640, 360), "desktop": (1280, 800)}
# This is the smallest window that has the desktop's layout, and it is much cheaper to paint.
SMALL_DESKTOP = (960, 500)
DAY = 24 * 60 * 60
PASSWORD = "four aces up"
DEAL, LINE = winning_line("freecell")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def heading(page):
    return page.get_by_role("heading", level=1)


def panel(page, title):
    return page.locator(".panel").filter(has=page.get_by_role("heading", name=title))


def code_of(page):
    return page.url.split("/r/")[1][:6]


async def sees(page, text):
    await expect(page.get_by_text(text).first).to_be_visible()


async def sees_cards(page):
    await expect(page.locator(".playing-card").last).to_be_visible()
    await expect(page.locator(".cards[aria-busy]")).to_have_count(0)


async def sees_ghost_offer(page, server):
    """Waits for the page to be in the queue, and skips the time until it is offered a ghost."""
    await eventually(lambda: server.sql("SELECT 1 FROM tickets"))
    server.clock.advance(GHOST_AFTER_SECONDS)
    await sees(page, "Nobody yet")


async def set_hidden(page, hidden):
    """A headless page is always in view, so this stands in for another tab."""
    script = """(hidden) => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    await page.evaluate(script, hidden)


async def sees_rows(scope, rows):
    """Every cell of a table's body."""
    await expect(scope.locator("td")).to_have_text([str(cell) for row in rows for cell in row])


async def join(page, name=None):
    """From an invitation to being ready."""
    if name:
        await page.get_by_label("Your name").fill(name)
    await button(page, "Join the race").click()
    await button(page, "I’m ready").click()


async def submit(page, action, **fields):
    """Fills fields by the names that a password manager goes by."""
    for name, value in fields.items():
        await page.locator(f"[autocomplete={name.replace('_', '-')}]").fill(value)
    await button(page, action).last.click()


async def resign(page):
    await button(page, "Resign").click()
    await button(page.get_by_role("dialog"), "Resign").click()


async def visit_as(visit, server, guest, path, *size, **options):
    """Opens a page as a guest who has so far played over the wire."""
    page = await visit(None, *size, **options)
    await page.context.add_cookies([{"name": "samedeal", "value": guest.token, "url": server.url}])
    await page.goto(f"{server.url}/{path}")
    return page


async def forget_player(page):
    """Leaves the site first, or the page's own requests would go out without their cookie."""
    await page.goto("about:blank")
    await page.context.clear_cookies()


async def guest_of(page, server):
    """The page's own guest, to act for over the wire."""
    [cookie] = await page.context.cookies()
    guest = Guest("", "", cookie["value"])
    player = (await server.get("/api/session", by=guest))["player"]
    return Guest(player["id"], player["name"], guest.token)


async def finished_race(server, winner, loser):
    """The loser gives up after half of the winning line."""
    code = await server.new_race(winner, seats=2, deal=DEAL)
    first, second = await server.start(code, winner, loser)
    server.clock.advance(30)
    await second.play(LINE[: len(LINE) // 2])
    await second.tell("resign")
    server.clock.advance(30)
    await first.play(LINE)
    await first.finished()
    return code


async def win_daily(server, guest, seconds=60):
    code = (await server.post("/api/daily/freecell", by=guest))["code"]
    [socket] = await server.start(code, guest)
    server.clock.advance(seconds)
    await socket.play(await server.winning_line(code))
    await socket.finished()
    await socket.close()
    return code


async def claim(server, name):
    guest = await server.guest(name)
    await server.post("/api/me/claim", {"password": PASSWORD}, by=guest)
    return guest


async def new_club(server, organiser, *members, name="Lunch Break"):
    club = await server.post("/api/clubs", {"name": name, "approval": False}, by=organiser)
    for member in members:
        await server.post("/api/memberships", {"invitation": club["invitation"]}, by=member)
    return club
