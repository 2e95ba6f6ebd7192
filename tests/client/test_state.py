import json

import msgspec
import pytest

from samedeal_client import Draw, Move
from samedeal_client.messages import Diff, Refused, decode, decode_queue
from samedeal_client.state import RaceState
from tests.client.samples import dealt, race_of, snapshot_of, standing

FIRST_DIFF = Diff(1, [], score=0, redeals_left=None, can_undo=True)


def snapshot(seq=0, **fields):
    race = race_of("athena", [standing("North")], **fields)
    return snapshot_of(race, dealt("athena"), seq=seq, elapsed_ms=5000)


def sent_seqs(state):
    return [json.loads(frame).get("seq") for frame in state.outbox]


def test_only_what_follows_the_snapshot_is_resent():
    state = RaceState(snapshot())
    first, *_ = (state.send(Draw()) for _ in range(3))
    state.resume(snapshot(seq=1))
    assert sent_seqs(state) == [2, 3]
    assert (first.answered, first.refusal) == (True, None)


@pytest.mark.parametrize("seq", [2, 9])
def test_actions_meant_for_another_board_are_dropped(seq):
    state = RaceState(snapshot(seq=4))
    sent = state.send(Draw())
    state.resume(snapshot(seq=seq))
    assert (sent_seqs(state), sent.refusal.code, state.seq) == ([], "out_of_sequence", seq)


def test_refusals_owed_on_a_lost_socket_are_not_awaited_on_the_next():
    state = RaceState(snapshot())
    state.send(Draw())
    state.send(Draw())
    state.receive(Refused(1, "illegal_move", "no"))
    sent = state.send(Draw())
    state.resume(snapshot())
    state.receive(Refused(1, "illegal_move", "still no"))
    assert str(sent.refusal) == "still no"


def test_the_snapshot_at_the_start_resends_nothing():
    state = RaceState(snapshot(status="countdown"))
    state.send(Draw())
    state.receive(snapshot())
    state.receive(FIRST_DIFF)
    assert (sent_seqs(state), state.seq, state.settled) == ([1], 1, True)


def test_an_action_that_would_never_be_answered_is_not_sent():
    state = RaceState(snapshot())
    with pytest.raises(msgspec.ValidationError):
        state.send(Move("t" * 5000, "f"))
    assert state.settled


def test_the_clock_runs_on_to_the_time_limit():
    now = 100.0
    state = RaceState(snapshot(), clock=lambda: now)
    now += 2
    assert state.elapsed_ms == 7000
    now += 9999
    assert state.elapsed_ms == 1_200_000


def test_the_first_commitment_is_the_one_kept():
    state = RaceState(snapshot(commitment="first"))
    state.receive(snapshot(commitment="second"))
    assert state.commitment == "first"


def test_unknown_messages_and_fields_are_ignored():
    assert decode('{"type": "fireworks"}') is None
    assert decode_queue('{"type": "fireworks"}') is None
    assert decode(json.dumps(msgspec.to_builtins(FIRST_DIFF) | {"glitter": 3})) == FIRST_DIFF


@pytest.mark.parametrize("kind", ["daily", "event", "ghost"])
def test_resigning_from_a_reserved_seat_in_the_lobby_leaves_nothing_to_await(kind):
    lobby = snapshot(status="lobby", kind=kind)
    state = RaceState(lobby)
    state.resign()
    assert state.settled
