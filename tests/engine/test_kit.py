import re
import sys
from random import Random

import pytest

from samedeal_engine import Draw, IllegalMove, Move, deal, legal_moves, preview, solve
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.moves import play
from samedeal_engine.notation import read_layout, write_layout
from samedeal_engine.rules import CANDIKE, FREECELL, GAMES
from samedeal_engine.view import view
from tests.engine.drawing import action as action_of
from tests.engine.drawing import board, code_blocks, each, recorded
from tests.support.programs import run


def accepted(rules, position):
    """Every move that the rules accept, found by trying each source, target and count."""
    for source in rules.sources:
        for target in rules.piles:
            for count in range(1, len(position.piles[source]) + 1):
                try:
                    play(rules, position, move := Move(source, target, count))
                except IllegalMove:
                    continue
                yield move


@each(*GAMES.values())
def test_the_legal_moves_are_those_that_the_rules_accept(rules):
    win = next(win for win in recorded("wins") if win["game"] == rules.id)
    position = lay_out(rules, Deal(**win["deal"]))
    line = [action_of(step) for step in win["line"].split()]
    for start in range(0, len(line), 5):
        listed = legal_moves(rules.id, view(position))
        assert len(listed) == len(set(listed))
        assert set(listed) == set(accepted(rules, position))
        position = play(rules, position, *line[start : start + 5])


@each(*GAMES.values())
def test_a_preview_shows_the_next_board_but_for_the_cards_that_turn_up(rules):
    before, chance = lay_out(rules, Deal(number=4)), Random(4)
    for _ in range(60):
        options = legal_moves(rules.id, view(before)) + [Draw()] * bool(before.piles.get("stock"))
        if not options:
            break
        action = chance.choice(options)
        after = play(rules, before, action)
        seen = {card for pile in view(before).values() for card in pile}
        assert preview(rules.id, view(before), action) == {
            name: [card if card in seen else "??" for card in pile]
            for name, pile in view(after).items()
        }
        before = after


def test_a_card_that_a_preview_turned_up_cannot_be_used():
    start = view(board(CANDIKE, "t1: ac 7H | t2: 8S | t3: 6C"))
    after = preview("candike", start, Move("t1", "t2", auto=True))
    assert after["t1"] == ["??"]
    assert legal_moves("candike", after) == [Move("t3", "t2", 1)]
    for move in Move("t1", "f"), Move("t3", "t1"):
        with pytest.raises(IllegalMove, match="not known yet"):
            preview("candike", after, move)


def test_a_board_is_solved_only_if_every_card_shows():
    game = deal("freecell", layout=deal("freecell", 1).layout)
    line = solve("freecell", game.board).line
    for action in line:
        game.play(action)
    assert (game.won, game.moves) == (True, len(line))
    with pytest.raises(ValueError, match=r"use Game\.solve"):
        solve("athena", deal("athena", 1).board)


@pytest.mark.parametrize(
    ("call", "why"),
    [
        (lambda: deal("klondike", 1), "no game 'klondike'; the games are candike"),
        (lambda: deal("freecell"), "either a `number`"),
        (lambda: deal("freecell", 0), "from 1 to 8589934591"),
        (lambda: deal("freecell", seed="abc"), "32 hexadecimal digits"),
        (lambda: deal("freecell", 1).play("1a"), "expected a Move"),
        (
            lambda: legal_moves("athena", deal("freecell", 1).board),
            "Athena: it has no pile 'waste'",
        ),
        (lambda: legal_moves("freecell", {"t1": ["10H"]}), "there is no card '10H'"),
    ],
)
def test_misuse_is_explained(call, why):
    with pytest.raises((ValueError, TypeError), match=why):
        call()


def test_importing_the_engine_loads_nothing_of_the_server():
    loaded = run(sys.executable, "-c", "import sys, samedeal_engine; print(*sys.modules)").decode()
    assert not re.findall(
        r"samedeal_(?:server|client|bots)|asyncio|aiohttp|sqlalchemy|click", loaded
    )


def test_the_example_prints_what_its_page_says(capsys):
    source, output, *_ = code_blocks("clients/engine.md")
    exec(source, {})
    assert capsys.readouterr().out == output


def test_the_layouts_in_the_docs_are_canonical():
    for rules, text in zip((FREECELL, CANDIKE), code_blocks("playing/notation.md"), strict=False):
        assert write_layout(rules, read_layout(rules, text)) == text
