from samedeal_client import Move
from samedeal_client.models import Change
from samedeal_client.records import Replay, Step
from samedeal_client.terminal.ui.replay import Playback


def test_a_replay_plays_at_the_recorded_pace_and_stops_at_its_end():
    now = 0.0
    steps = [Step(ms, 0, Move("t1", "c"), [Change("c1", 0, [str(ms)])]) for ms in (1000, 5000)]
    playback = Playback(Replay("North", "North", {"c1": []}, steps), clock=lambda: now)
    playback.toggle()
    now = 3.0
    playback.change_speed(1)
    assert playback.boards[playback.position] == {"c1": ["1000"]}
    now = 4.5
    playback.tick()
    assert (playback.position, playback.at_ms, playback.playing) == (2, 5000, False)
