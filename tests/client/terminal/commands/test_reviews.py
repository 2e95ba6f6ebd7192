"""Layouts, standard notation and reviews, through the `samedeal` command."""

import re

import msgspec
import pytest

from samedeal_engine import deal
from tests.client.samples import typed

DEAL_ONE = deal("freecell", 1).layout


@pytest.fixture
def saved(tmp_path):
    def saved(text, encoding="utf-8"):
        (path := tmp_path / "board.txt").write_bytes(text.encode(encoding))
        return str(path)

    return saved


async def test_a_game_goes_out_as_text_and_is_won_again_from_that(account, saved):
    line = [typed(msgspec.to_builtins(move)) for move in deal("freecell", 24).solve().line]
    played = await account.run("solo", "freecell", "--deal", "24", lines=line)
    code = re.search(r"samedeal review (\w+)", played)[1]
    layout, moves = (await account.run("notation", code)).split("Moves:\n")
    file = saved(layout.lower().replace("\n", "\r\n"), "utf-8-sig")
    options = "--layout", file, "--notation", "Standard", "--no-auto"
    again = await account.run("solo", "freecell", *options, lines=moves.splitlines())
    assert "This layout can be won." in again
    assert re.search(r" a +b +c +d +h +h", again)
    assert re.search(r"won +52 (.|\n)*The deal was a given layout", again)


async def test_a_review_names_a_pause_and_leads_to_practice_from_there(server, account):
    north = await account.open("solo", "freecell", "--deal", "1", "--no-auto")
    north.type("1c")
    await north.line_with("6♠  [")
    server.clock.advance(40)
    north.type("2c", "u", "resign")
    code = re.search(r"samedeal review (\w+)", await north.end())[1]
    review = await account.run(f"{server.url}/r/{code}/review", "--moves")
    assert re.search(r"2 +40\.\ds █{10} .*taken back(.|\n)*\n- .*40", review)
    assert "Freecells: 6S" in await account.run("notation", code, "--position", "1")
    assert "6♠  [" in await account.run("review", code, "--play-from", "1", lines=["resign"])


async def test_a_layout_is_read_as_windows_tools_save_it(account, saved):
    text = "\ufeff" + DEAL_ONE.replace("S", "♠").replace("\n", "\r\n")
    for encoding in "utf-16-le", "utf-16-be":
        arguments = "solo", "freecell", "--layout", saved(text, encoding)
        assert "6♠  [" in await account.run(*arguments, lines=["1c"])


async def test_a_bad_file_is_refused_with_its_cause(account, saved):
    for text, encoding, cause in [
        (DEAL_ONE.replace("JD", "KD"), "utf-8", "J(♦|D|ack)"),
        ("Partie à deux\n" + DEAL_ONE, "cp1252", "not UTF-8"),
        (DEAL_ONE * 1000, "utf-8", "too long"),
    ]:
        refusal = await account.run("solo", "freecell", "--layout", saved(text, encoding), status=1)
        assert re.search(cause, refusal)


async def test_a_layout_with_two_readings_is_not_guessed(account, saved):
    arguments = "solo", "freecell", "--layout", saved(" ".join(DEAL_ONE.replace(":", "").split()))
    asked = await account.run(*arguments, lines=["1"], status=1)
    assert re.search(r"\n1\. .*pile by pile(.|\n)*\n2\. .*row by row(.|\n)*--reading N", asked)
    for number, first_row in [("1", "J♦ +2♦ +9♥"), ("2", "J♦ +K♦ +2♠")]:
        assert re.search(
            first_row, await account.run(*arguments, "--reading", number, lines=["1c"])
        )


async def test_a_hint_says_what_it_is_good_for_on_a_line_of_its_own(account, saved):
    board = "Foundations: H-J C-K D-K S-K\n: QH KH\n" + ":\n" * 7
    options = "--layout", saved(board), "--notation", "standard"
    output = await account.run("solo", "freecell", *options, lines=["hint"])
    assert re.search(r"\nHint: 1[2-8a-d]\nThis uncovers the Queen of hearts", output)
