import socket

import pytest

from samedeal_server.settings import Settings, read_settings
from tests.support.process import run_command
from tests.support.storage.contents import command


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("SAMEDEAL_PUBLIC_ULR", "https://example.org", "did you mean SAMEDEAL_PUBLIC_URL?"),
        ("SAMEDEAL_SERVICE_HOTS", "10.0.0.11", "not a setting"),
        ("SAMEDEAL_REDIS_PORT", "6379", "not a setting"),
        ("SAMEDEAL_PUBLIC_URL", "example.org", "such as https://"),
        ("SAMEDEAL_PUBLIC_URL", "https://example.org:port", "such as https://"),
        ("SAMEDEAL_PORT", "65536", "<= 65535"),
        ("SAMEDEAL_TRUSTED_PROXIES", "caddy", "network"),
        ("SAMEDEAL_FAIR_PLAY", "maybe", "on or off"),
        ("SAMEDEAL_LOG_FORMAT", "xml", "json, text"),
        ("SAMEDEAL_DISK_FOLDER", "no/such/folder", "no such folder"),
        ("SAMEDEAL_DATABASE", "mysql://north:secret@localhost/club", "postgresql://"),
    ],
)
async def test_a_wrong_setting_stops_the_start_with_one_line_that_names_it(name, value, advice):
    (line,) = (await command("serve", env={name: value}, status=1)).stderr.splitlines()
    assert name in line
    assert advice in line
    assert "secret" not in line


def test_settings_are_taken_as_people_write_them():
    written = {"LAN_LINKS": " Off", "METRICS_PORT": "9100 ", "PUBLIC_URL": "", "PORT": "1"}
    settings = read_settings({f"SAMEDEAL_{name}": v for name, v in written.items()}, port="2")
    assert (settings.lan_links, settings.metrics_port) == (False, 9100)
    assert (settings.public_url, settings.port) == (None, 2)


@pytest.mark.parametrize("service", ["", "_DB", "_REDIS", "_METRICS", "_SERVER", "_WEB_2"])
def test_what_kubernetes_sets_for_a_service_is_not_a_setting(service):
    variables = {
        "SERVICE_HOST": "10.0.0.11",
        "SERVICE_PORT": "80",
        "SERVICE_PORT_HTTP_ALT": "80",
        "PORT": "tcp://10.0.0.11:80",
        "PORT_80_TCP": "tcp://10.0.0.11:80",
        "PORT_80_TCP_PROTO": "tcp",
        "PORT_80_TCP_PORT": "80",
        "PORT_443_UDP_ADDR": "fd00::11",
    }
    environment = {f"SAMEDEAL{service}_{name}": value for name, value in variables.items()}
    assert read_settings(environment | {"SAMEDEAL_COUNTDOWN": "5"}) == Settings(countdown=5)


@pytest.mark.parametrize("name", ["port", "metrics_port"])
async def test_a_port_that_is_taken_is_named(sqlite_url, name):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        settings = {"database": sqlite_url, "port": 0, name: taken.getsockname()[1]}
        status, output = await run_command("serve", **settings)
    assert (status, output.count("\n")) == (1, 1)
    assert f"SAMEDEAL_{name.upper()}" in output
