from samedeal_server.common.clock import UPTIME_READ_SECONDS, Clock, PlayClock


class Dial(Clock):
    seconds = 1000.0

    def monotonic(self):
        return self.seconds


def running_play_clock():
    dial = Dial()
    play_clock = PlayClock(dial, 0)
    play_clock.resume()
    return dial, play_clock


def test_time_counts_in_full_while_the_server_runs():
    dial, play_clock = running_play_clock()
    for _ in range(100):
        dial.seconds += UPTIME_READ_SECONDS
        dial.uptime()
    assert play_clock.now() == 100 * UPTIME_READ_SECONDS * 1000


def test_at_most_two_seconds_of_a_freeze_are_charged():
    dial, play_clock = running_play_clock()
    dial.seconds += 60
    after_freeze = play_clock.now()
    assert 0 <= after_freeze <= 2000
    dial.seconds += 1
    assert play_clock.now() == after_freeze + 1000
