from hypothesis import given, settings
from hypothesis import strategies as st

from samedeal_engine.actions import Draw, Move, Restart, Undo
from samedeal_engine.rules import GAMES
from samedeal_server.race.record import (
    TimedAction,
    actions_of,
    best_score,
    pack_entry,
    pack_line,
    unpack_line,
    unpack_record,
)

PILES = sorted({pile for rules in GAMES.values() for pile in rules.piles} - {"stock"} | {"f", "c"})
piles, counts = st.sampled_from(PILES), st.none() | st.integers(1, 13)
actions = st.one_of(
    st.builds(Move, piles, piles, counts, st.booleans()),
    st.builds(Draw, st.booleans()),
    st.sampled_from([Undo(), Restart()]),
)


def record(*entries):
    return b"".join(pack_entry(entry.at_ms, entry.action, entry.score) for entry in entries)


@settings(derandomize=True)
@given(st.lists(st.builds(TimedAction, st.integers(0, 86_400_000), st.integers(0, 104), actions)))
def test_whatever_is_packed_comes_back(entries):
    assert list(unpack_record(record(*entries))) == entries
    line = [entry.action for entry in entries]
    assert unpack_line(pack_line(line)) == line


def test_the_stored_format_is_fixed():
    entries = [TimedAction(1000, 2, Move("t10", "fs", 3, True)), TimedAction(65536, 1, Undo())]
    assert record(*entries).hex(" ", 7) == "e8030000076102 00000100400001"


def test_the_best_score_is_the_first_time_at_the_highest():
    entries = [TimedAction(at, score, Draw()) for at, score in [(10, 4), (20, 6), (30, 4), (40, 6)]]
    assert best_score(record(*entries), 4) == (6, 20)
    assert best_score(record(*entries[:1]), 4) == best_score(b"", 4) == (4, 0)


def test_actions_to_play_again_keep_auto_only_where_it_may_have_done_something():
    entries = [TimedAction(0, score, Draw(auto=True)) for score in (1, 1, 3, 3)]
    assert [draw.auto for draw in actions_of(record(*entries))] == [True, False, True, False]


def test_every_pile_of_every_game_can_be_stored():
    line = [Move(pile, pile) for pile in PILES]
    assert unpack_line(pack_line(line)) == line
