import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from samedeal_client import ClientError, Guest
from samedeal_client.terminal.guests import GuestFile

SERVER = "http://127.0.0.1:8080"
NORTH = Guest("north", "North", "secret")


def test_guests_are_kept_for_each_server(tmp_path):
    GuestFile(tmp_path).save(SERVER, NORTH)
    assert GuestFile(tmp_path).for_server("http://localhost:8080") == [NORTH]
    assert GuestFile(tmp_path).for_server("http://127.0.0.1:8081") == []


@pytest.mark.skipif(os.name != "posix", reason="modes are POSIX")
def test_only_the_owner_can_read_the_file(tmp_path):
    guests = GuestFile(tmp_path / "new")
    guests.save(SERVER, NORTH)
    assert guests.path.stat().st_mode & 0o777 == 0o600


def test_guests_made_at_once_are_all_kept(tmp_path):
    many = [Guest(str(number), "North", "secret") for number in range(12)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda guest: GuestFile(tmp_path).save(SERVER, guest), many))
    assert set(GuestFile(tmp_path).for_server(SERVER)) == set(many)


def test_a_damaged_file_is_named_and_left_alone(tmp_path):
    guests = GuestFile(tmp_path)
    guests.path.write_text("{half")
    with pytest.raises(ClientError, match=r"guests\.json is damaged"):
        guests.save(SERVER, NORTH)
    assert guests.path.read_text() == "{half"


def test_a_seat_is_marked_only_while_it_is_in_use(tmp_path):
    here, there = GuestFile(tmp_path), GuestFile(tmp_path)
    with here.lock_seat(NORTH, "ACDFHJ") as first, there.lock_seat(NORTH, "ACDFHJ") as second:
        assert (first, second) == (True, False)
    with there.lock_seat(NORTH, "ACDFHJ") as later:
        assert later


def test_a_guest_does_not_print_its_token():
    assert "secret" not in f"{NORTH} {NORTH!r}"
