"""The survey's pages, each timed in Chromium until its first screen, with its code in the cache."""

from typing import Final

from bench.pages.browser import chromium, first_screen, new_visitor
from bench.survey.visit import Visit
from samedeal_server.web.client.files import read_client
from samedeal_server.web.pages import STATIC_ROOT

_FOR_REGULAR: Final = """
    /  /daily  /daily/freecell  /daily/calendar  /leaderboards  /leaderboards/{game}/{period}
    /leaderboards/freecell/ladder  /clubs/{club.id}/leaderboards  /players/{regular}
    /players/{grinder}  /players/{anyone}  /learn/{game}  /layout  /people  /r/{lobby.code}
    /r/{full}/watch  /r/{full}/replay  /r/{long}/replay  /r/{long}/review/{regular}  /transfer
    /quick  /beat/{won}/{regular}  /account  /sign-in  /clubs  /clubs/join/{club.invitation}
    /clubs/{club.id}  /events/{event.id}  /tournaments  /tournaments/{cup.id}
    /overlay#{secret.key}  /moderation  /invite#{invitation.code}  /privacy
"""


async def open_pages(visit: Visit) -> None:
    paths = [path for path in _FOR_REGULAR.split() if visit.watch.wants(f"page {path}")]
    opened = {read_client(STATIC_ROOT).route(path[1:].partition("#")[0])[0] for path in paths}
    modules = {f"pages/{module.name}" for module in (STATIC_ROOT / "pages").glob("*.js")}
    visit.untimed |= modules - opened
    if not paths:
        return
    async with chromium() as browser:
        visitor = await new_visitor(browser, visit.url, visit.token("regular"))
        await first_screen(await visitor.new_page(), f"{visit.url}/learn")
        for path in paths * 2:
            async with await visitor.new_page() as page, visit.watch.timing(f"page {path}"):
                await first_screen(page, visit.url + visit.fill(path))
