from datetime import timedelta

import pytest
from sqlalchemy import event
from yarl import URL

from samedeal_server.common.limits import DAY
from samedeal_server.db.disk import Disk
from samedeal_server.features.backups.rules import BackupName, BackupState
from samedeal_server.features.health import warnings as checks
from samedeal_server.features.health.service import HealthChecks
from samedeal_server.settings import Settings
from tests.support.clock import NOON
from tests.support.features.backups import guest_moderator, health, warnings
from tests.support.wire import eventually

SOUND = {"rate_limits": True, "fair_play": True, "disk_reserve_mb": 1}
FORWARDED = {"X-Forwarded-For": "198.51.100.7"}


async def play_a_race(server):
    sockets = await server.running_race()
    for socket in sockets:
        await socket.send({"type": "resign"})
    await sockets[0].finished()


async def test_play_is_counted_by_day_and_a_past_day_only_once(still):
    moderator = await guest_moderator(still)
    await play_a_race(still)
    await play_a_race(still)
    assert (await health(still, moderator))["days"][-1]["races"] == 2
    await play_a_race(still)
    await still.restart(outage=2 * DAY)
    await play_a_race(still)
    shown = await health(still, moderator)
    assert len(shown["days"]) == 30
    assert shown["days"][-3:] == [
        {"day": "2031-03-12", "players": 6, "new_players": 7, "races": 3},
        {"day": "2031-03-13", "players": 0, "new_players": 0, "races": 0},
        {"day": "2031-03-14", "players": 2, "new_players": 2, "races": 1},
    ]
    assert shown["database_bytes"] > 0
    assert (shown["disk"] is not None) == still.database.is_sqlite
    assert {(stock["capacity"], 0 < stock["deals"] <= 6) for stock in shown["pool"]} == {(6, True)}

    statements = []
    event.listen(still.database.engine, "before_cursor_execute", lambda *a: statements.append(a[2]))
    assert (await health(still, moderator))["days"] == shown["days"]
    assert sum("count(DISTINCT results.player_id)" in each for each in statements) == 1


@pytest.mark.databases("sqlite")
async def test_a_sound_site_has_no_warnings_until_things_go_wrong(serve, tmp_path, monkeypatch):
    server = await serve(backup_folder=str(tmp_path), frozen=True, **SOUND)
    moderator = await guest_moderator(server)
    assert await warnings(server, moderator) == {}

    await play_a_race(server)
    await server.sql("INSERT INTO pending_hooks SELECT id FROM races")
    await server.sql("DELETE FROM deals WHERE state = 'pooled' AND game = 'athena'")
    await server.get("/api/games", headers=FORWARDED)
    lost = tmp_path / str(BackupName(NOON - timedelta(days=1), "0123abcd"))
    lost.touch()
    mounts = tmp_path / "mountinfo"
    mounts.write_text(f"9 8 8:1 /docker/volumes/{'a0' * 32}/_data {tmp_path} rw - ext4 /dev/a rw")
    monkeypatch.setattr(checks, "MOUNTS", mounts)
    server.services[Disk].reserve_bytes = 10**18
    found = await warnings(server, moderator, headers={"Referer": "http://example.org/moderation"})
    named = {
        "other_backups": str(lost),
        "unnamed_volume": "-v samedeal-backups:",
        "disk_low": "New races are refused",
        "pending_hooks": ": 1.",
        "pool_empty": "Athena",
        "untrusted_proxy": "127.0.0.1",
        "plain_http": "HTTPS",
    }
    assert list(found) == list(named)
    assert [code for code, word in named.items() if word not in found[code]] == []
    assert (await health(server, moderator, headers={"Referer": "http://["}))["nodes"] == 1


@pytest.mark.parametrize(("days", "advice"), [(-1, "restore"), (1, "delete")])
def test_only_an_earlier_databases_backup_is_offered_for_a_restore(tmp_path, days, advice):
    (tmp_path / str(BackupName(NOON + timedelta(days=days), "ffffffff"))).touch()
    (warning,) = checks.of_backup_folder(tmp_path, BackupState("0123abcd", NOON, *[None] * 4))
    assert f"{advice} {tmp_path}" in warning.remedy


@pytest.mark.parametrize(
    ("settings", "codes"),
    [
        ({"trusted_proxies": "10.0.0.0/8"}, ["no_fc_solve"]),
        ({"trusted_proxies": "::/0", "fair_play": False}, ["everyone_trusted", "fair_play_off"]),
        (
            {"private": True, "allowed_origins": "https://example.org", "rate_limits": False},
            ["rate_limits_off", "origins_ignored", "no_public_url", "no_fc_solve"],
        ),
    ],
)
def test_settings_that_look_wrong(settings, codes, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert [warning.code for warning in checks.of_settings(Settings(**settings))] == codes


@pytest.mark.parametrize(
    ("public_url", "in_use", "codes"),
    [
        (None, "http://localhost:8080", []),
        (None, "http://192.168.1.5:8080", []),
        (None, "http://club.local", []),
        (None, "https://example.org", []),
        (None, "http://example.org", ["plain_http"]),
        ("https://Example.org:443/solitaire", "https://example.org", []),
        ("https://example.org", "http://localhost:8080", []),
        ("https://example.org", "https://www.example.org", ["public_url_differs"]),
        ("http://localhost:8080", "http://192.168.1.5:8080", ["public_url_differs"]),
        ("http://example.org", "https://example.org", ["public_url_differs", "plain_http"]),
    ],
)
def test_addresses_that_look_wrong(public_url, in_use, codes):
    found = checks.of_address(Settings(public_url=public_url), URL(in_use))
    assert [warning.code for warning in found] == codes


@pytest.mark.databases("postgresql")
async def test_any_node_tells_of_every_nodes_warnings(redis, serve, tmp_path):
    asked = await serve(redis=redis.url, trusted_proxies="127.0.0.1", **SOUND)
    other = await serve(
        redis=redis.url, backup_folder=str(tmp_path), **SOUND | {"fair_play": False}
    )
    moderator = await guest_moderator(asked)
    await other.get("/api/games", headers=FORWARDED)
    await other.services[HealthChecks].share_warnings()
    found = await warnings(asked, moderator, headers=FORWARDED)
    assert list(found) == ["untrusted_proxy", "fair_play_off"]
    shown = await health(asked, moderator)
    assert (shown["nodes"], shown["pool"][0]["capacity"]) == (2, 12)

    await other.stop()

    async def is_alone():
        return list(await warnings(asked, moderator)) == ["no_backups"]

    await eventually(is_alone)
    assert (await health(asked, moderator))["backup"]["state"] == "off"
