"""The full-screen game and replay, driven by keys against a real server."""

import asyncio
import io
from contextlib import asynccontextmanager
from functools import partial

import msgspec
import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output.vt100 import Vt100_Output

from samedeal_client import Deal
from samedeal_client.terminal.guests import GuestFile
from samedeal_client.terminal.session import TerminalSession
from samedeal_client.terminal.ui import play
from samedeal_client.terminal.ui.replay import ReplayWindow
from samedeal_engine import actions, deals
from samedeal_engine.notation import write_moves
from samedeal_engine.rules import GAMES
from tests.client.samples import DEAL, LINE, actions_of
from tests.support.wire import eventually


class Screen:
    def __init__(self, keys, drawn):
        self.press = keys.send_text
        self._drawn = drawn

    async def shows(self, text):
        def redrawn_with_it():
            self.press("\f")  # Ctrl-L, so that text is drawn whole and not as a difference
            return text in self._drawn.getvalue()

        await eventually(redrawn_with_it, seen=lambda: repr(self._drawn.getvalue()[-2000:]))


@asynccontextmanager
async def on_screen(coroutine):
    drawn = io.StringIO()
    output = Vt100_Output(drawn, lambda: Size(24, 80), term="xterm", enable_cpr=False)
    with create_pipe_input() as keys, create_app_session(keys, output):
        async with asyncio.TaskGroup() as group:
            group.create_task(coroutine)
            yield Screen(keys, drawn)


@pytest.fixture(autouse=True)
def _a_screen(monkeypatch):
    monkeypatch.setattr(play, "has_screen", lambda: True)


async def practice(url, home):
    session = TerminalSession(url, "North", GuestFile(home))
    await session.sign_in()
    race = await session.client.create_race("freecell", seats=1, deal=Deal(**DEAL))
    return session, await session.game("freecell"), race.code


async def test_a_game_outlives_a_killed_server_and_its_result_stays(launch, tmp_path, capsys):
    server = await launch()
    async with on_screen(play.play(*await practice(server.url, tmp_path), auto=False)) as screen:
        await screen.shows("0 moves")
        screen.press("\r".join(LINE[:10]) + "\r")
        await screen.shows("10 moves")
        await server.kill()
        screen.press("\r".join(LINE[10:]) + "\r")
        await screen.shows(f"Reconnecting…  {len(LINE) - 10} moves waiting")
        await server.open()
        await screen.shows("Solved in")
        screen.press("q\r")
    assert f"won        52  {len(LINE):>5}" in capsys.readouterr().out


async def test_pasted_moves_are_played_and_ctrl_c_says_how_to_come_back(server, tmp_path, capsys):
    session, game, code = await practice(server.url, tmp_path)
    async with on_screen(play.play(session, game, code)) as screen:
        await screen.shows("0 moves")
        screen.press("\x1b[200~1c\r\nu\n\x1b[201~")
        await screen.shows("2 moves")
        screen.press("\x03")
    assert f"To come back: samedeal join {code} --server" in capsys.readouterr().out


async def test_the_offer_of_a_ghost_is_taken_with_one_key(server, tmp_path, capsys):
    session, game, _ = await practice(server.url, tmp_path)
    async with on_screen(play.play(session, game, None)) as screen:
        await screen.shows("Looking for an opponent")
        await eventually(lambda: server.sql("SELECT 1 FROM tickets"))
        server.clock.advance(5)
        await screen.shows("g ghost")
        screen.press("g")
        await screen.shows("0 moves")
        screen.press("q\r")
    assert "[bot]" in capsys.readouterr().out


async def test_a_replay_is_stepped_through_with_the_arrow_keys(server, tmp_path):
    session, game, code = await practice(server.url, tmp_path)
    async with on_screen(play.play(session, game, code)) as screen:
        await screen.shows("0 moves")
        screen.press("1c\ru\r1c\rresign\rq\r")
    fetch = partial(session.client.replay, code)
    viewer = ReplayWindow(
        game, await session.client.race(code), await fetch(session.guest.id), fetch
    )
    async with on_screen(viewer.run()) as screen:
        screen.press("\x1b[F")
        await screen.shows("move 3/3")
        screen.press("\x1b[D")
        await screen.shows("move 2/3")
        screen.press("q")


async def test_standard_moves_typed_ahead_are_read_in_turn_and_stop_at_a_refusal(server, tmp_path):
    session, game, code = await practice(server.url, tmp_path)
    session.standard = True
    rules = GAMES["freecell"]
    line = msgspec.convert(msgspec.to_builtins(actions_of(LINE)), list[actions.Action])
    solution = write_moves(rules, deals.lay_out(rules, deals.Deal(**DEAL)), line)
    async with on_screen(play.play(session, game, code, auto=False)) as screen:
        await screen.shows("3a to a cell")
        screen.press("1a\r2a 3b\r4c\r")
        await screen.shows("1 move ")
        await screen.shows("cell")
        screen.press("u\r")
        await screen.shows("2 moves ")
        screen.press(solution.replace("\n", "\r"))
        await screen.shows(f"and {len(LINE) + 2} moves!")
        screen.press("q\r")
