import sys
from hashlib import sha256

import pytest

from samedeal_input import tidy_name
from samedeal_server.features.players.lookalikes import name_keys
from tests.server.features.players.test_names import SCOTLAND, WALES


def are_alike(one, other):
    return any(a == b for a, b in zip(name_keys(one), name_keys(other), strict=True))


@pytest.mark.parametrize(
    ("name", "double"),
    [
        *(("North", double) for double in ("NORTH", "N0rth", "Nörth", "Nоrth", "Ｎｏｒｔｈ")),
        *(("North", double) for double in ("Νorth", "𝐍𝐨𝐫𝐭𝐡", "Nor\u200dth", "North\ufe0f")),
        ("Brisk Otter", "BriskOtter\u3164"),
        ("Ivory", "lvory"),
        ("ivory", "1VORY"),
        ("Marmot", "Marrnot"),
        ("Ace", "Aϲe"),
        ("Bob", "ВОВ"),
        ("Выдра", "вЫДРА"),
        ("Straße", "STRASSE"),
        ("Ian", "lan"),
        ("Ali", "AIi"),
        ("Bill", "Bi11"),
        ("BILL", "BlLL"),
        ("Łukasz", "lukasz"),
        ("Семён", "Семен"),
        ("North", "N\u0e31orth\u05c4"),
        ("นัด", "นััด"),
        ("محمد", "محـمد"),
        ("علي", "علی"),
        ("ガク", "ｶﾞｸ"),
    ],
)
def test_case_accents_blanks_and_other_scripts_make_no_new_name(name, double):
    assert are_alike(name, double)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        *[("North", "South"), ("Nova", "Nona"), ("Otter 2", "Otter 3"), ("北", "南"), ("🦦", "🦊")],
        *[("Lan", "Ian"), ("Ali", "Ail"), ("Lia", "Ila"), ("Mila", "Mlia")],
        *[("นัด", "นิด"), ("ตา", "ดา"), ("ฝน", "ฝุ่น"), ("कमल", "कुमल"), ("अंश", "अश")],
        *[("حَسَن", "حُسْن"), ("سمر", "شمر"), ("ثریا", "پریا"), ("עידן", "עידו"), ("שָׂרָה", "שִׁרָה")],
        *[
            ("はな", "ばな"),
            ("バン", "パン"),
            ("Зайка", "Заика"),
            ("Ваня", "Баня"),
            ("민수", "민서"),
        ],
        (SCOTLAND, WALES),
    ],
)
def test_names_that_look_different_are_different(one, other):
    assert not are_alike(one, other)


def test_every_letter_has_one_key_in_any_case():
    # The table knows the letters of Unicode 16. Those with case that came later are in these.
    later = ("\ua7ce", "\ua7df"), ("\U00016ea0", "\U00016edf")
    for letter in map(chr, range(sys.maxunicode + 1)):
        cases = {letter, letter.upper(), letter.lower(), letter.title()}
        if len(cases) > 1 and not any(first <= letter <= last for first, last in later):
            assert len({name_keys(tidy_name(f"x{case}")).name_key for case in cases}) == 1, letter


def test_keys_are_the_same_on_every_python():
    every_character = "a".join(map(chr, [*range(0xD800), *range(0xE000, sys.maxunicode + 1)]))
    digest = sha256("".join(name_keys(every_character)).encode()).hexdigest()
    assert digest[:16] == "de0f3e3950e2e736", "stored keys need a migration"


@pytest.mark.parametrize("name", ["¨", "ـ"])
def test_no_name_has_an_empty_key(name):
    assert all(name_keys(name))
