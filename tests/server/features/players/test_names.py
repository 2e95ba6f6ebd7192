import pytest

from samedeal_server.common.errors import ApiError
from samedeal_server.features.players.rules import clean_name


def flag(region):
    return "🏴" + "".join(chr(0xE0000 + ord(each)) for each in f"{region}\x7f")


SCOTLAND, WALES = flag("gbsct"), flag("gbwls")


@pytest.mark.parametrize("name", ["北", "مهره\u200cها", "👩\u200d🚀", "<b>=1+1</b>", "x" * 32])
def test_a_name_may_be_in_any_script(name):
    assert clean_name(name) == name


@pytest.mark.parametrize("name", [f"Isla {SCOTLAND}", WALES + flag("gbeng"), "x" * 31 + SCOTLAND])
def test_a_name_may_hold_a_flag_which_counts_once(name):
    assert clean_name(name) == name


@pytest.mark.parametrize(
    "typed",
    ["Isla\u200f", "\u200e Isla", "\u2068Isla\u2069", "\u202aIsla\u202c", "\ufeffIs\xadla\u200b"],
)
def test_stray_marks_are_dropped(typed):
    assert clean_name(typed) == "Isla"


def test_tag_characters_cannot_hide_text():
    assert clean_name(f"Isla{SCOTLAND[1:]} {flag('hidden')}") == "Isla 🏴"


def test_spaces_and_accents_are_tidied():
    assert clean_name("  Cafe\u0301 \u00a0 Noir\n") == "Café Noir"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("", "visible"),
        ("\u200f\u180e", "visible"),
        (" \u200d\u3164\u0301", "visible"),
        ("\u2065\ufffc\U0001d159", "visible"),
        pytest.param("x" + "\u0301\u0323" * 4000, "at most 32", id="accents"),
        ("x" * 33, "at most 32"),
        ("a\x00b", "U\\+0000"),
        ("\x1b[31mred", "U\\+001B"),
        ("two\nlines", "U\\+000A"),
        ("\u202edrawkcab", "U\\+202E"),
    ],
)
def test_a_bad_name_is_refused_with_its_cause(name, cause):
    with pytest.raises(ApiError, match=cause):
        clean_name(name)
