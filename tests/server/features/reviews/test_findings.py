from itertools import accumulate

import pytest

from samedeal_engine.actions import Draw, Restart, Undo
from samedeal_server.features.reviews import rules
from samedeal_server.features.reviews.finding_rules import Review, duration, findings
from samedeal_server.features.reviews.lead_rules import Lead, compare
from samedeal_server.features.reviews.rules import MoveSpan, Pause, ReviewedMove
from samedeal_server.race.record import best_score, pack_entry
from samedeal_server.race.seat import Player, Seat


def game(letters, **seconds):
    """m is a move, x one that was taken back, u an undo and r a restart. s3=9 slows move 3."""
    spent = [seconds.get(f"s{number}", 1) * 1000 for number in range(1, len(letters) + 1)]
    moves = [
        ReviewedMove(number, "Draw", ms, letter == "x", at_ms, 0, [])
        for number, (letter, ms, at_ms) in enumerate(
            zip(letters, spent, accumulate(spent), strict=True), 1
        )
    ]
    return moves, [{"u": Undo(), "r": Restart()}.get(letter, Draw()) for letter in letters]


def said(letters, verdicts=None, rival=None, won=False, final_pause_ms=0, **seconds):
    moves, actions = game(letters, **seconds)
    stretches = list(rules.stretches(moves, verdicts)) if verdicts else None
    runs = rules.taken_back(moves, actions)
    review = Review(
        "n", "North", won, moves, rules.pauses(moves), runs, 0, [], rival, stretches, []
    )
    review.final_pause_ms = final_pause_ms
    return [finding.text for finding in findings(review)]


def seat(name, scores):
    entries = (pack_entry(second * 1000, Draw(), score) for second, score in scores.items())
    made = Seat(0, Player(name[0].lower(), name), record=bytearray(b"".join(entries)))
    made.score, made.score_ms = best_score(made.record, 0)
    made.state = "won" if made.score == 52 else "resigned"
    return made


def test_a_pause_stands_out_from_the_players_own_pace():
    assert rules.pauses(game("mmmmm", s2=4, s4=30)[0]) == [Pause(4, 30_000), Pause(2, 4000)]
    assert rules.pauses(game("mmm", s1=8, s2=9, s3=10)[0]) == []
    assert rules.pauses(game("m", s1=5)[0]) == [Pause(1, 5000)]
    assert rules.pauses([]) == []


def test_a_pause_before_the_end_yields_to_one_that_delayed_a_move():
    moves, _ = game("mmm", s1=3, s2=3, s3=3)
    assert [rules.final_pause_ms(moves, ms) for ms in (0, 14_000, 15_000)] == [0, 0, 6000]
    first, second = said("mmm", final_pause_ms=60_000, s2=9)
    assert first.startswith("A pause of 9.0 s came before move 2")
    assert second.startswith("A pause of 1 min came after the last move")


def test_moves_taken_back_are_timed_with_their_undos():
    assert rules.taken_back(*game("xxrmxum", s2=5)) == [MoveSpan(1, 3, 7000), MoveSpan(5, 6, 2000)]
    assert rules.taken_back(*game("rm")) == []


@pytest.mark.parametrize(
    ("letters", "positions", "expected"),
    [
        ("mmmm", "abcbd", [(2, 3)]),
        ("mmmmm", "abcbca", [(1, 5)]),
        ("mmm", "abab", [(1, 2)]),
        ("xumm", "abaca", [(3, 4)]),
        ("mxum", "abcbc", []),
    ],
)
def test_a_circle_ends_where_it_began(letters, positions, expected):
    found = rules.circles(*game(letters), positions)
    assert [(each.first, each.last) for each in found] == expected


def test_the_losing_move_leads_and_each_kind_comes_before_a_second_of_any():
    assert said("mmxxuumxummm", "wwwlllwwwwlll", s1=40, s2=75, s4=9) == [
        "Move 10 (Draw) lost the game: it could be won until then, but not after. "
        "Play went on for 2 moves and 2.0 s.",
        "A pause of 1 min 15 s came before move 2 (Draw).",
        "Move 3 (Draw) left no way to win. It took 11 s to take it back, at move 6.",
        "Move 8 (Draw) was taken back, which cost 2.0 s.",
        "A pause of 40 s came before move 1 (Draw).",
        "A pause of 9.0 s came before move 4 (Draw).",
    ]


def test_only_what_the_solver_proved_is_claimed():
    assert said("mm") == said("mm", "www", won=True) == []
    assert said("mm", "www") == ["The game could still be won when it ended."]
    assert said("mm", "lll") == ["This deal cannot be won, however it is played."]
    assert said("mm", "wul") == [
        "The game was lost by move 2 (Draw). The solver could not tell how much sooner."
    ]
    assert said("mm", "wuu") == [
        "The solver could not tell whether the game after move 1 (Draw) could be won."
    ]


def test_the_lead_changes_only_when_it_is_overtaken():
    north = seat("North", {1: 3, 2: 0, 6: 5, 8: 6, 14: 52})
    east = seat("East", {3: 1, 4: 3, 7: 9, 10: 52})
    rival = compare(north, east, "CODE", 0)
    assert rival.leads == [Lead("n", 1000, 1, 3), Lead("e", 7000, 3, 46)]
    assert said("mmmmm", rival=rival) == [
        "East took the lead for good at move 3, after trailing by up to 3 cards, "
        "and finished 4.0 s before North."
    ]
    for scores, ending in (({2: 2}, "ended 1 card ahead of East."), ({2: 3}, "also reached.")):
        [text] = said("m", rival=compare(seat("North", {1: 3}), seat("East", scores), "CODE", 0))
        assert text.startswith("North led from the first card and ")
        assert text.endswith(ending)


def test_a_lead_taken_after_the_last_move_names_no_move():
    north, east = seat("North", {1: 1, 2: 3}), seat("East", {9: 5})
    assert said("mm", rival=compare(north, east, "CODE", 0)) == [
        "East took the lead for good once North had stopped playing, "
        "after trailing by up to 3 cards, and ended 2 cards ahead of North."
    ]
    [text] = said("mm", rival=compare(north, seat("East", {1: 2}), "CODE", 0))
    assert text.startswith("North took the lead for good at move 2,")


def test_durations_round_as_people_say_them():
    times = [duration(ms) for ms in (400, 9949, 9950, 59_600, 600_000, 620_000)]
    assert times == ["0.4 s", "9.9 s", "10 s", "1 min", "10 min", "10 min 20 s"]
