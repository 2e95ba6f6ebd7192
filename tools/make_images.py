"""Draws the PNG files in `client/web/images/`: the pictures of link previews, and the app's icons.

The browser client's own table lays out the cards, so run this after changing their art or adding a
game. It needs `chromium-headless-shell` and `pngquant` on PATH.
"""

import asyncio
import shutil
import subprocess
from html import escape
from pathlib import Path
from typing import Final

import msgspec
from playwright.async_api import Page, Route, async_playwright

from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.rules import GAMES
from samedeal_engine.view import view
from samedeal_server.features.previews.rules import IMAGE_HEIGHT, IMAGE_WIDTH, SITE_IMAGE
from samedeal_server.features.races.game_routes import Game, list_games

WEB: Final = Path(__file__).parents[1] / "client/web"
ORIGIN: Final = "http://localhost"
DEAL: Final = Deal(number=1)
# Each icon has its size, the share of it that the logo fills, and the radius of its corners.
# A maskable icon may be cut to a circle of 80% of its width, and iOS rounds the corners itself.
ICONS: Final = {
    "icon-192": (192, "84%", "22%"),
    "icon-512": (512, "84%", "22%"),
    "icon-maskable": (512, "66%", "0"),
    "icon-apple": (180, "80%", "0"),
}
STYLE: Final = """
<link rel="stylesheet" href="base.css"><link rel="stylesheet" href="table/table.css">
<style>
  body { height: 100vh; overflow: hidden; background: none; }
  .icon, .picture { display: grid; height: 100%; background: var(--brand-surface); }
  .icon { place-items: center; }
  .picture { grid-template-rows: 130px 820px; color: var(--on-brand-surface); }
  .picture header { display: flex; gap: 20px; align-items: center; padding: 0 44px; }
  .picture h1 { margin-right: auto; font-size: 68px; }
  .picture p { color: var(--gold); font: 600 38px var(--display); }
  .picture main { padding: 0 30px; background: var(--felt); }
  .picture .felt { background: none; }
  .slot-label { visibility: hidden; }
</style>
"""
SHOW_BOARD: Final = """async ([game, board]) => {
  const { mountBoard } = await import("./table/board-view.js");
  mountBoard(document.querySelector("main"), game).show(board);
}"""


async def main() -> None:
    async with async_playwright() as playwright:
        chromium = shutil.which("chromium-headless-shell")
        browser = await playwright.chromium.launch(executable_path=chromium)
        page = await browser.new_page(reduced_motion="reduce")
        await page.route("**", serve_file)
        await page.goto(f"{ORIGIN}/")
        games = (await list_games()).games
        for game in games:
            await draw_picture(page, game.id, game, game.name, "Samedeal")
        await draw_picture(page, SITE_IMAGE, games[0], "Samedeal", "Race at solitaire")
        for name, (size, logo, radius) in ICONS.items():
            image = f'<img src="icon.svg" style="width: {logo}">'
            icon = f'<div class="icon" style="border-radius: {radius}">{image}</div>'
            await show(page, icon, size, size)
            await save(page, name)


async def serve_file(route: Route) -> None:
    if path := route.request.url.removeprefix(f"{ORIGIN}/"):
        await route.fulfill(path=WEB / path)
    else:
        await route.fulfill(content_type="text/html")


async def draw_picture(page: Page, name: str, game: Game, title: str, aside: str) -> None:
    header = (
        f'<header><img src="icon.svg" width="88"><h1>{escape(title)}</h1><p>{aside}</p></header>'
    )
    await show(page, f'<div class="picture">{header}<main></main></div>', IMAGE_WIDTH, IMAGE_HEIGHT)
    board = view(lay_out(GAMES[game.id], DEAL))
    await page.evaluate(SHOW_BOARD, msgspec.json.decode(msgspec.json.encode([game, board])))
    await save(page, name)


async def show(page: Page, html: str, width: int, height: int) -> None:
    await page.set_viewport_size({"width": width, "height": height})
    await page.set_content(f"<!doctype html>{STYLE}{html}")


async def save(page: Page, name: str) -> None:
    shot = await page.screenshot(omit_background=True)
    small = subprocess.check_output(["pngquant", "--nofs", "--strip", "128", "-"], input=shot)
    (WEB / "images" / f"{name}.png").write_bytes(small)


if __name__ == "__main__":
    asyncio.run(main())
