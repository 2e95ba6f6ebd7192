import json
import re
from pathlib import Path
from urllib.parse import urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samedeal_input import clean_code, clean_date, clean_id, clean_number, find_link, tidy_name

ROOT = Path(__file__).parents[2]
EXAMPLES = json.loads((ROOT / "tests/data/typed_input.json").read_text("utf-8"))


def find_page(typed):
    if not (link := find_link(typed)):
        return None
    page = f"{'/'.join(link.path)}?{urlencode(link.query)}".removesuffix("?")
    return f"{page}#{link.fragment}".removesuffix("#")


READERS = {
    "codes": clean_code,
    "numbers": clean_number,
    "pages": find_page,
    "ids": clean_id,
    "dates": lambda typed: (day := clean_date(typed)) and day.isoformat(),
}


@pytest.mark.parametrize("kind", READERS)
def test_input_is_read_as_the_examples_say(kind):
    assert [[typed, READERS[kind](typed)] for typed, _ in EXAMPLES[kind]] == EXAMPLES[kind]


@pytest.mark.parametrize("server", ["https://cards.test/Play", "[::1]:9000", "käyttäjä.test"])
@pytest.mark.parametrize("message", ["{}", "Play me: ({})!", "«{}»", "_{}_", "[{}]"])
def test_a_link_names_its_server(server, message):
    assert find_link(message.format(f"{server}/r/ACDFHJ")).server == server


def test_a_link_to_any_page_of_the_browser_is_known():
    routes = (ROOT / "client/web/app/routes.js").read_text("utf-8")
    names = set(re.findall(r"path: /\^\(?([\w-]+)", routes))
    assert len(names) >= 10
    assert [name for name in names if not find_link(f"https://cards.test/{name}")] == []
    browser = (ROOT / "client/web/app/input.js").read_text("utf-8")
    assert names <= set(re.search(r'ROOT =\s+"\(\?:(.*)\)"', browser)[1].split("|"))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text(max_size=4) | st.sampled_from(["/r/", "?", "#", "%", "2026-", "1"])))
def test_any_text_can_be_read_and_clean_text_stays_as_it_is(parts):
    typed = "".join(parts)
    for read in READERS.values():
        read(typed)
    for clean in (clean_code, clean_id, tidy_name):
        assert clean(clean(typed)) == clean(typed)
