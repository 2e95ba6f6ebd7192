from unittest.mock import Mock

import pytest
from aiohttp.test_utils import make_mocked_request

from samedeal_server.settings import Settings
from samedeal_server.web import sharing
from samedeal_server.web.callers import Callers


def request_from(peer, headers):
    addresses = {"peername": (peer, 50000), "sockname": ("127.0.0.1", 8080)}
    return make_mocked_request("GET", "/", headers, transport=Mock(get_extra_info=addresses.get))


def callers(trusted_proxies):
    return Callers(Settings(trusted_proxies=trusted_proxies), clock=Mock(), database=Mock())


@pytest.mark.parametrize(
    ("peer", "forwarded", "counted"),
    [
        ("192.0.2.9", "198.51.100.1", "192.0.2.9"),
        ("127.0.0.1", "198.51.100.1", "198.51.100.1"),
        ("::ffff:127.0.0.1", "198.51.100.1", "198.51.100.1"),
        ("127.0.0.1", "203.0.113.5, 198.51.100.1", "198.51.100.1"),
        ("127.0.0.1", "203.0.113.5, 198.51.100.1, 127.0.0.2", "198.51.100.1"),
        ("127.0.0.1", "203.0.113.5, unknown", "127.0.0.1"),
        ("127.0.0.1", "2001:db8::7", "2001:db8::/64"),
    ],
)
def test_the_address_is_the_last_that_no_trusted_proxy_has(peer, forwarded, counted):
    request = request_from(peer, {"X-Forwarded-For": forwarded})
    assert callers("127.0.0.0/30").address(request) == counted


def test_a_proxy_that_is_not_trusted_is_reported_once(caplog):
    distrustful = callers("")
    for _ in range(2):
        distrustful.address(request_from("127.0.0.1", {"X-Forwarded-For": "198.51.100.1"}))
    assert caplog.text.count("SAMEDEAL_TRUSTED_PROXIES") == 1


@pytest.mark.parametrize(
    ("settings", "headers", "shared"),
    [
        ({}, {}, "http://192.0.2.7:8080/"),
        ({"lan_links": False}, {}, None),
        ({}, {"X-Forwarded-For": "198.51.100.1"}, None),
        ({}, {"Host": "example.org"}, None),
        ({"lan_links": False, "public_url": "https://example.org/a"}, {}, "https://example.org/a/"),
    ],
)
def test_links_name_this_machine_only_where_that_helps(monkeypatch, settings, headers, shared):
    monkeypatch.setattr(sharing, "_lan_address", lambda: "192.0.2.7")
    request = request_from("127.0.0.1", {"Host": "localhost:8080"} | headers)
    assert sharing.share_url(Settings(host="0.0.0.0", **settings), request) == shared
