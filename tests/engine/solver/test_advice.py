from random import Random

import pytest
from msgspec.structs import replace

from samedeal_engine.actions import Draw, Restart, Undo
from samedeal_engine.board import is_won
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.rules import BAKERS_GAME, FREECELL, GAMES, MUNGER
from samedeal_engine.solitaire import Solitaire
from samedeal_engine.solver import advice
from samedeal_engine.solver.advice import Analysis, Hint, analyse, hint
from samedeal_engine.solver.hinted_lines import HintedLines
from tests.engine.drawing import action, each, recorded
from tests.engine.random_play import wander

every_game = each(*GAMES.values())


def recorded_win(rules):
    win = next(win for win in recorded("wins") if win["game"] == rules.id)
    return Deal(**win["deal"]), [action(step) for step in win["line"].split()]


def game_after(rules, deal, actions):
    game = Solitaire(rules, lay_out(rules, deal))
    for step in actions:
        game.apply(step)
    return game


def follow_hints(rules, deal, actions, wants_auto, lines):
    """Searches once, and from then on keeps to the lines."""
    game, first = game_after(rules, deal, actions), hint(rules, deal, actions)
    lines.add(first.line)
    assert lines.next_action(rules, game.board) == first.action
    for _ in range(4 * rules.cards):
        if not (advised := lines.next_action(rules, game.board)):
            break
        game.apply(replace(advised, auto=wants_auto()))
    return game.board


@every_game
@pytest.mark.parametrize("share_with_auto", [0, 0.5, 1])
def test_following_hints_from_the_middle_of_a_game_wins_it(rules, share_with_auto):
    deal, line = recorded_win(rules)
    chance = Random(1)
    end = follow_hints(
        rules,
        deal,
        line[: len(line) // 3],
        lambda: chance.random() < share_with_auto,
        HintedLines(),
    )
    assert is_won(rules, end)


def test_hints_still_win_after_the_player_has_strayed_from_them():
    deal, lines = Deal(number=1), HintedLines()
    first = hint(FREECELL, deal, [])
    lines.add(first.line)
    actions = [first.action]
    actions += [
        step
        for step, _ in wander(FREECELL, game_after(FREECELL, deal, actions).board, Random(1), 2)
    ]
    assert is_won(FREECELL, follow_hints(FREECELL, deal, actions, lambda: False, lines))
    assert lines.next_action(FREECELL, lay_out(FREECELL, deal)) == first.action


def test_a_won_game_needs_no_hint_and_was_never_lost():
    deal, line = recorded_win(FREECELL)
    assert hint(FREECELL, deal, line) == Hint("winnable", None)
    assert analyse(FREECELL, deal, line) == Analysis("winnable", None, "You won this game.")


def test_a_hint_is_for_the_board_after_undo_and_restart():
    deal, line = recorded_win(MUNGER)
    actions = [*line[:9], Restart(), *line[:42], Undo(), Undo()]
    assert hint(MUNGER, deal, actions) == hint(MUNGER, deal, line[:40])


def test_a_deal_that_cannot_be_won_says_so():
    deal, actions = Deal(number=1), [action("t1-c")]
    assert hint(BAKERS_GAME, deal, actions) == Hint("lost", None)
    assert analyse(BAKERS_GAME, deal, actions).verdict == "never_winnable"


def test_a_game_given_up_too_soon_was_still_winnable():
    deal, line = recorded_win(BAKERS_GAME)
    assert analyse(BAKERS_GAME, deal, line[:20]).verdict == "winnable"


def thrown_away():
    """A winnable game of Munger in which the player only draws from some point on."""
    deal, line = recorded_win(MUNGER)
    stock = game_after(MUNGER, deal, line[:10]).board.piles["stock"]
    return deal, line[:10] + [Draw()] * len(stock)


def test_analysis_names_the_first_move_after_which_no_win_is_left():
    deal, actions = thrown_away()
    analysis = analyse(MUNGER, deal, actions)
    assert analysis.verdict == "lost_at"
    assert f"move {analysis.move}," in analysis.message
    assert hint(MUNGER, deal, actions[: analysis.move - 1]).verdict == "winnable"
    assert hint(MUNGER, deal, actions[: analysis.move]).verdict == "lost"


def test_moves_taken_back_count_in_the_number_but_are_not_blamed():
    deal, actions = thrown_away()
    detours = [*actions, Restart(), *[Draw(), Undo()] * 2400]
    blamed = analyse(MUNGER, deal, actions).move
    assert analyse(MUNGER, deal, detours + actions).move == len(detours) + blamed


def test_past_its_budget_the_solver_admits_that_it_cannot_tell(monkeypatch):
    monkeypatch.setattr(advice, "BUDGET", 50)
    assert hint(FREECELL, Deal(number=11982), []) == Hint("unknown", None)
    assert analyse(FREECELL, Deal(number=11982), []).verdict == "unknown"


def test_an_undecided_analysis_still_tells_by_when_the_game_was_lost(monkeypatch):
    monkeypatch.setattr(advice, "BUDGET", 60)
    analysis = analyse(BAKERS_GAME, Deal(number=1), [action("t1-c")] * 4)
    assert (analysis.verdict, analysis.move) == ("unknown", None)
    assert analysis.message.startswith("The game was lost by move ")
