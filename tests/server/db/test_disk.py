import shutil
from types import SimpleNamespace

import pytest

from samedeal_server.db.disk import Disk
from tests.support.storage.contents import finish, play_a_little

pytestmark = pytest.mark.databases("sqlite")


async def test_a_nearly_full_disk_refuses_new_races_and_lets_others_finish(
    server, monkeypatch, caplog
):
    sockets = await play_a_little(server)
    guest = sockets[0].guest
    attempt = await server.post("/api/daily/munger", by=guest)
    usage = SimpleNamespace(free=99_000_000, total=10**10)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    await server.services[Disk].measure()
    await finish(server, sockets)
    assert (await server.post("/api/daily/munger", by=guest))["code"] == attempt["code"]
    for path in ("/api/races", "/api/daily/athena", f"/api/races/{sockets[0].code}/rematch"):
        body = {"game": "athena"} if path == "/api/races" else None
        answer = await server.request("POST", path, body, by=guest)
        assert answer.error == (503, "server_full")
        assert "disk" in answer.body["message"]
    assert "only 99 MB are free" in caplog.text

    monkeypatch.undo()
    await server.services[Disk].measure()
    await server.new_race(guest)


async def test_the_disk_of_postgresql_is_watched_where_a_setting_says(serve, postgresql, tmp_path):
    more_than_any_disk = 10**12
    for folder, status in [(None, 201), (str(tmp_path), 503)]:
        url = postgresql.new_database()
        server = await serve(url, disk_folder=folder, disk_reserve_mb=more_than_any_disk)
        guest = await server.guest()
        answer = await server.request("POST", "/api/races", {"game": "athena"}, by=guest)
        assert answer.status == status
