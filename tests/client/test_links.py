import pytest

from samedeal_client import BadAddress, parse_link
from samedeal_client.links import parse_run_link, server_url


@pytest.mark.parametrize(
    ("typed", "server"),
    [
        ("acd-fhj", None),
        (" ACD FHJ\n", None),
        ("http://cards.test:8080/r/acdfhj", "http://cards.test:8080"),
        ("<HTTPS://Cards.test:443/Play/r/ACDFHJ/?from=chat#top>.", "https://cards.test/Play"),
        ("[::1]:9000/r/ACDFHJ/replay", "http://[::1]:9000"),
        ("ＡＣＤＦＨＪ。", None),
        ("Beat my run (https://cards.test/beat/ACDFHJ/3f9c)!", "https://cards.test"),
    ],
)
def test_a_code_or_a_link_is_read_as_pasted(typed, server):
    assert parse_link(typed) == (server, "ACDFHJ")


def test_a_link_to_a_run_is_read_as_pasted():
    typed = " <https://cards.test/patience/beat/acdfhj/3F9C/?from=chat>."
    assert parse_run_link(typed) == ("https://cards.test/patience", "ACDFHJ", "3f9c")
    assert parse_run_link("https://cards.test/r/ACDFHJ") is None


@pytest.mark.parametrize("typed", ["", "ACDFH", "http://cards.test/", "ftp://cards.test/r/ACDFHJ"])
def test_other_text_is_not_a_link(typed):
    with pytest.raises(BadAddress):
        parse_link(typed)


@pytest.mark.parametrize("typed", ["", "http://", "cards.test:port", "a b", "http://[", "file:///"])
def test_other_text_is_not_a_server(typed):
    with pytest.raises(BadAddress, match="not a server's address"):
        server_url(typed)
