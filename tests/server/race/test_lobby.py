from tests.server.race.races import EAST, HOST, NORTH, refusal, states, waiting_race


def test_a_full_lobby_can_start_once_all_are_ready():
    race, lobby = waiting_race(HOST, NORTH, seats=2)
    lobby.set_ready(race.seat_of(HOST), True)
    assert not lobby.can_start
    lobby.set_ready(race.seat_of(NORTH), True)
    assert lobby.can_start


def test_the_host_starts_without_those_who_are_not_ready():
    race, lobby = waiting_race(HOST, NORTH, EAST)
    assert refusal(lobby.order_start, HOST) == "nobody_ready"
    lobby.set_ready(race.seat_of(NORTH), True)
    assert refusal(lobby.order_start, NORTH) == "not_host"
    assert not lobby.can_start
    lobby.order_start(HOST)
    assert lobby.can_start
    lobby.drop_unready()
    assert states(race) == {"North": "ready"}


def test_there_is_no_seat_in_a_full_lobby_until_someone_leaves():
    race, lobby = waiting_race(HOST, NORTH, seats=2)
    assert lobby.take_seat(EAST) is None
    lobby.leave(NORTH.id)
    assert lobby.take_seat(EAST).number == 1
    assert states(race) == {"Host": "waiting", "East": "waiting"}


def test_a_minute_offline_frees_a_seat_but_not_the_hosts():
    race, lobby = waiting_race(HOST, NORTH, EAST)
    for player in (HOST, NORTH):
        lobby.mark_away(race.seat_of(player), 1000)
    assert lobby.next_due() == 61_000
    lobby.advance(60_999)
    assert list(states(race)) == ["Host", "North", "East"]
    lobby.advance(61_000)
    assert list(states(race)) == ["Host", "East"]


def test_the_host_can_remove_someone_who_then_cannot_sit_until_let_back():
    race, lobby = waiting_race(HOST, NORTH)
    assert refusal(lobby.remove, NORTH, HOST.id) == "not_host"
    lobby.remove(HOST, NORTH.id)
    assert lobby.take_seat(NORTH) is None
    assert states(race) == {"Host": "waiting"}
    assert refusal(lobby.readmit, NORTH, NORTH.id) == "not_host"
    assert lobby.readmit(HOST, NORTH.id)
    assert lobby.take_seat(NORTH)


def test_a_seat_is_kept_for_a_player_of_the_last_round_until_they_leave():
    race, lobby = waiting_race(HOST, seats=2)
    race.series.roster[NORTH.id] = NORTH
    assert (lobby.take_seat(EAST), race.missing()) == (None, [NORTH])
    lobby.leave(lobby.take_seat(NORTH).player.id)
    assert race.missing() == []
    assert lobby.take_seat(EAST)


def test_the_host_is_away_after_a_minute_and_until_they_come_back():
    _, lobby = waiting_race(NORTH)
    lobby.note_host(is_here=True, now=0)
    assert not lobby.is_host_away(600_000)
    lobby.note_host(is_here=False, now=600_000)
    assert lobby.next_due() == 660_000
    assert (lobby.is_host_away(659_999), lobby.is_host_away(660_000)) == (False, True)
    lobby.note_host(is_here=True, now=660_000)
    assert not lobby.is_host_away(660_000)


def test_while_the_host_is_away_a_player_may_start_the_race_and_do_no_more():
    race, lobby = waiting_race(NORTH)
    lobby.set_ready(race.seat_of(NORTH), True)
    assert refusal(lobby.order_start, NORTH) == "not_host"
    race.host_away = True
    assert refusal(lobby.order_start, EAST) == "not_host"  # East has no seat.
    assert refusal(lobby.remove, NORTH, lobby.take_seat(EAST).player.id) == "not_host"
    lobby.order_start(NORTH)
    assert lobby.can_start
