import re
import socket
from pathlib import Path

import pytest

import samedeal_client
from samedeal_server.settings import BadSetting, Settings, read_settings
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
        ("SAMEDEAL_ALLOWED_ORIGINS", "*", "such as https://club"),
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


@pytest.mark.parametrize(
    ("name", "typed", "clean"),
    [
        ("site_name", "  Łódź \n Patience ", "Łódź Patience"),
        ("notice", "Closed on\r\nSunday <b>", "Closed on Sunday <b>"),
        ("contact_url", "host@example.org", "mailto:host@example.org"),
        ("contact_url", "MAILTO:host@example.org?subject=Hi", "mailto:host@example.org?subject=Hi"),
        ("contact_url", "https://example.org/@host", "https://example.org/@host"),
        ("privacy_url", "Example.org/our privacy", "https://example.org/our%20privacy"),
    ],
)
def test_the_sites_own_settings_are_tidied(name, typed, clean):
    assert getattr(read_settings({f"SAMEDEAL_{name.upper()}": typed}), name) == clean


def test_origins_are_read_as_browsers_send_them():
    typed = (
        "Club.Example.org, HTTPS://bücher.example:443/a/?b\nhttp://[::1]:81 http://localhost:80,"
    )
    assert read_settings({"SAMEDEAL_ALLOWED_ORIGINS": typed}).origins() == {
        "https://club.example.org",
        "https://xn--bcher-kva.example",
        "http://[::1]:81",
        "http://localhost",
    }


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("SITE_NAME", "x" * 41),
        ("NOTICE", "x" * 301),
        ("NOTICE", "\x1b[2J"),
        ("CONTACT_URL", "javascript:alert(1)"),
        ("CONTACT_URL", "javascript://example.org/%0aalert(1)"),
        ("PRIVACY_URL", "data:text/html,x"),
        ("PRIVACY_URL", "/privacy"),
        ("ALLOWED_ORIGINS", "https://*.example.org"),
        ("ALLOWED_ORIGINS", "https://example.org ftp://example.org"),
        ("ALLOWED_ORIGINS", "https://example.org:port"),
    ],
)
def test_the_sites_own_settings_are_checked(name, typed):
    with pytest.raises(BadSetting, match=f"SAMEDEAL_{name} cannot be .*: it (is|lists) "):
        read_settings({f"SAMEDEAL_{name}": typed})


def test_the_terminal_clients_variables_do_not_stop_the_start():
    files = Path(samedeal_client.__file__).parent.rglob("*.py")
    names = {
        name for file in files for name in re.findall(r"SAMEDEAL_\w+", file.read_text("utf-8"))
    }
    assert "SAMEDEAL_SERVER" in names
    assert read_settings(dict.fromkeys(names, "anything")) == Settings()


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
