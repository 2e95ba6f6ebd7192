import re
from itertools import zip_longest
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.notation import (
    MAX_LAYOUT,
    AmbiguousLayout,
    NotationError,
    read_layout,
    write_layout,
)
from samedeal_engine.rules import ATHENA, CANDIKE, DOUBLE_FORECELL, FREECELL, GAMES, MUNGER
from samedeal_engine.view import view
from tests.engine.drawing import board, each, recorded
from tests.engine.random_play import wander

DEAL_1 = """\
JD KD 2S 4C 3S 6D 6S
2D KC KS 5C TD 8S 9C
9H 9S 9D TS 4S 8D 2H
JC 5S QD QH TH QS 6H
5D AD JS 4H 8H 6C
7H QC AS AC 2C 3D
7C KH AH 4D JH 8C
5H 3H 3C 7S 7D TC
"""
ENDGAME = """\
Foundations: H-T C-K D-Q S-J
Freecells: - KD - QH
: KS JH
:
: QS
:
:
:
:
: KH
"""
WITH_A_STOCK = """\
Foundations: H-T C-T D-T S-T
Reserve: <JC> JD
Stock: JH JS QC
Waste: QD QH
Redeals used: 1
: <QS> KC <KD> KH
:
: KS
:
:
:
:
"""
TWO_DECKS = (
    """\
Foundations: H-K+K C-K+J D-K+K S-K+Q
Freecells: - - - - - KC
: KS QC
"""
    + ":\n" * 9
)


@pytest.mark.parametrize(
    ("rules", "text", "meaning", "redeals"),
    [
        (
            FREECELL,
            ENDGAME,
            "fh: 10 | fc: 13 | fd: 12 | fs: 11 | c2: KD | c4: QH | t1: KS JH | t3: QS | t8: KH",
            0,
        ),
        (
            CANDIKE,
            WITH_A_STOCK,
            "fh: 10 | fc: 10 | fd: 10 | fs: 10 | reserve: jc JD | stock: qc js jh | waste: QD QH"
            "| t1: qs KC kd KH | t3: KS",
            1,
        ),
        (DOUBLE_FORECELL, TWO_DECKS, "fh: 26 | fc: 24 | fd: 26 | fs: 25 | c6: KC | t1: KS QC", 0),
    ],
)
def test_canonical_text_keeps_its_meaning(rules, text, meaning, redeals):
    """Stored races hold such text. If this fails, they would replay on other cards."""
    start = lay_out(rules, Deal(layout=text))
    assert list(start.piles.items()) == list(board(rules, meaning).piles.items())
    assert start.redeals_used == redeals
    assert write_layout(rules, start) == text


@each(*GAMES.values())
def test_the_canonical_text_of_a_deal_keeps_its_meaning(rules):
    text, dealt = recorded("layouts")[rules.id], lay_out(rules, Deal(number=1))
    assert lay_out(rules, Deal(layout=text)) == dealt
    assert write_layout(rules, dealt) == text


@each(*GAMES.values())
def test_every_position_of_a_game_is_read_back(rules):
    for number in range(1, 4):
        for _, position in wander(rules, lay_out(rules, Deal(number)), Random(number), 60):
            read = read_layout(rules, write_layout(rules, position))
            assert read.piles == position.piles
            assert rules.redeals is None or read.redeals_used == position.redeals_used


def table(text, gap="  ", between=" "):
    """The piles as columns."""
    piles = [line.removeprefix(":").split() for line in text.splitlines()]
    return "\n".join(between.join(row) for row in zip_longest(*piles, fillvalue=gap))


def with_signs(text, signs, form=r"\1{}"):
    for letter, sign in zip("CDHS", signs, strict=True):
        text = re.sub(rf"\b(\w){letter}\b", form.format(sign), text)
    return text


def labelled(text, form):
    return "".join(form.format(n, line) for n, line in enumerate(text.splitlines(), start=1))


FORMS = {
    "tens": DEAL_1.replace("T", "10"),
    "aces as ones": DEAL_1.replace("A", "1"),
    "lower case": DEAL_1.lower(),
    "windows": "\ufeff" + DEAL_1.replace("\n", " \r\n\r\n"),
    "old mac": DEAL_1.replace("\n", "\r"),
    "odd spaces": DEAL_1.replace(" ", "\u00a0\u200b "),
    "wide": "".join(chr(ord(c) + 0xFEE0) if c.isalnum() else c for c in DEAL_1),
    "colours": re.sub(r"\w[DH]", "\x1b[31m\\g<0>\x1b[0m", DEAL_1),
    "signs": with_signs(DEAL_1, "♣♦♥♠"),
    "hollow signs": with_signs(DEAL_1, "♧♢♡♤"),
    "emoji": with_signs(DEAL_1, [sign + "\ufe0f" for sign in "♣♦❤♠"]).replace("T", "10"),
    "spaced signs": with_signs(DEAL_1, "♣♦♥♠", r"\1 {}"),
    "suit first": with_signs(DEAL_1, "♣♦♥♠", r"{}\1"),
    "no spaces": DEAL_1.replace(" ", ""),
    "quoted": labelled(DEAL_1, "> {1}\n"),
    "slashes": DEAL_1.replace("\n", " / "),
    "colons on one line": labelled(DEAL_1, ": {1} "),
    "colons": labelled(DEAL_1, ": {1}\n"),
    "numbered": labelled(DEAL_1, "{0}. {1}\n"),
    "named, in any order": "".join(labelled(DEAL_1, "Pile {0}: {1}\n").splitlines(True)[::-1]),
    "json": str([line.split() for line in DEAL_1.splitlines()]).replace("],", "],\n"),
    "with a title": f"```\nFreeCell, saved as game #1\n--------\n{DEAL_1}```\n",
    "empty headings": f"Founds: H-0 C-0\nFC: - - - -\n{DEAL_1}",
    "with its moves": f"{DEAL_1}Moves:\n6h 3c ah\n",
    "columns": table(DEAL_1),
    "columns with tens": table(DEAL_1).replace("T", "10"),
    "columns with colons": labelled(table(DEAL_1), ": {1}\n"),
    "numbered rows": labelled(table(DEAL_1), "{0}: {1}\n"),
    "columns with marks": table(DEAL_1, "--"),
    "a spreadsheet": "1,2,3,4,5,6,7,8\n" + table(DEAL_1, "", ","),
    "markdown": "|1|2|3|4|5|6|7|8|\n|---|---|\n" + labelled(table(DEAL_1, "", "|"), "|{1}|\n"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_deal_is_read_as_people_have_it(form):
    assert read_layout(FREECELL, FORMS[form]) == lay_out(FREECELL, Deal(number=1))


@each(*GAMES.values())
@pytest.mark.parametrize(("gap", "between"), [("  ", " "), ("", "\t"), ("~", " "), ("-", ";")])
def test_every_game_is_read_from_columns(rules, gap, between):
    dealt = lay_out(rules, Deal(number=2))
    lines = write_layout(rules, dealt).replace("<", "").replace(">", "").splitlines()
    headed, piles = lines[: -len(rules.tableau)], lines[-len(rules.tableau) :]
    columns = table("\n".join(piles), gap, between).replace(" ~", "")
    assert read_layout(rules, "\n".join([*headed, columns])) == dealt


@pytest.mark.parametrize(
    "piles",
    [
        " 1  2  3  4  5  6  7  8\nKS    QS             KH\nJH",
        "KS JH\n\nQS\n\n\n\n\nKH",
        "KS - QS - - - - KH\nJH",
        "1\t2\t3\t4\t5\t6\t7\t8\nKS\t\tQS\t\t\t\t\tKH\nJH",
    ],
)
def test_empty_piles_keep_their_places(piles):
    text = f"Home: 10H KC QD JS\nCells: - KD - QH\n{piles}"
    assert write_layout(FREECELL, read_layout(FREECELL, text)) == ENDGAME


def in_lines(*sizes):
    cards = iter(DEAL_1.split())
    return "\n".join(" ".join(next(cards) for _ in range(size)) for size in sizes)


@pytest.mark.parametrize(
    ("sizes", "first_piles"),
    [
        ((8, 8, 8, 8, 8, 4, 4, 4), ["JD KD 2S 4C 3S 6D 6S 2D", "JD KC 9D QH 8H 7C JH 3C"]),
        ((8, 7, 7, 7, 7, 7, 7, 2), ["JD KD 2S 4C 3S 6D 6S 2D", "JD KC 9S 5S AD AS 4D 7D"]),
        ((7, 7, 7, 7, 7, 7, 7, 3), ["JD KD 2S 4C 3S 6D 6S", "JD 2D 9H JC 5D QC AH 7S"]),
        ((8, 8, 8, 8, 8, 7, 5), ["JD KD 2S 4C 3S 6D 6S 2D", "JD KC 9D QH 8H 7C 3H"]),
        ((52,), ["JD KD 2S 4C 3S 6D 6S", "JD KC 9D QH 8H 7C 3C"]),
    ],
)
def test_two_readings_are_offered_and_neither_is_chosen(sizes, first_piles):
    with pytest.raises(AmbiguousLayout, match="more than one way") as raised:
        read_layout(FREECELL, in_lines(*sizes))
    readings = raised.value.readings
    assert len({reading.label for reading in readings}) == 2
    boards = [view(read_layout(FREECELL, reading.layout)) for reading in readings]
    assert [" ".join(each["t1"]) for each in boards] == first_piles


REFUSED = [
    (FREECELL, DEAL_1.replace("TC", ""), r"the 10 of clubs \(TC\) is missing$"),
    (
        FREECELL,
        DEAL_1.replace("AD", "AH"),
        r"diamonds \(AD\) is missing, and the Ace of hearts \(AH\) is there more than once",
    ),
    (FREECELL, DEAL_1[21:], r"\(JD\) and 1 more are missing"),
    (FREECELL, f"Foundations: S-A\n{DEAL_1}", r"\(AS\) is there more than once"),
    (DOUBLE_FORECELL, TWO_DECKS.replace("KS", "KS KS"), r"\(KS\) is there more than twice"),
    (FREECELL, DEAL_1.replace("TD", "1OD"), "line 2: '1OD' is not a card"),
    (FREECELL, DEAL_1.replace("TD", "\x1b" * 99), r"line 2: '(\\x1b){20}…' is not a card"),
    (FREECELL, DEAL_1.replace("\n", " ", 1), "FreeCell has 8 piles"),
    (FREECELL, in_lines(20, 5, 5, 5, 5, 5, 5, 2), "pile 1 has 20 cards"),
    (FREECELL, DEAL_1.replace("JD", "<JD>"), "FreeCell has no face-down cards"),
    (FREECELL, ENDGAME.replace("- QH", "- - QH"), "only 4 cells"),
    (FREECELL, ENDGAME.replace("C-K", "C-14"), "at most 13 cards"),
    (FREECELL, ENDGAME.replace("C-K", "C-X"), "line 1: 'C-X' is not a foundation"),
    (FREECELL, ENDGAME.replace("C-K", "C-K C-2"), "second foundation"),
    (FREECELL, f"FC: -\n{ENDGAME}", "line 3: there is already a line for the cells"),
    (FREECELL, "Foundations: H-K C-K D-K S-K", "already won"),
    (FREECELL, WITH_A_STOCK, "FreeCell has no reserve"),
    (FREECELL, "Good morning", "no piles of cards"),
    (FREECELL, DEAL_1.ljust(MAX_LAYOUT + 1), "at most 8,000 characters"),
    (ATHENA, f"Stock:\n{ENDGAME}", "Athena has no cells"),
    (CANDIKE, DEAL_1, "Candike needs a line 'Stock:'"),
    (MUNGER, WITH_A_STOCK, "Munger allows no redeal"),
    (CANDIKE, WITH_A_STOCK.replace("used: 1", "used: 2"), "allows one redeal"),
    (CANDIKE, WITH_A_STOCK.replace("used: 1", "used: one"), "as a number"),
    (CANDIKE, WITH_A_STOCK.replace("KH", "<KH>"), "top card of pile 1 must be face up"),
    (CANDIKE, WITH_A_STOCK.replace("<QS>", "??"), "line 6: .* as in <7H>"),
    (
        CANDIKE,
        WITH_A_STOCK.replace("H-T", "H-4").replace("JD", "JD 5H 6H 7H 8H 9H TH"),
        "the reserve holds at most 7",
    ),
    (
        CANDIKE,
        WITH_A_STOCK.replace("H-T C-T", "H-0 C-7").replace(
            "QH", "QH AH 2H 3H 4H 5H 6H 7H 8H 9H TH 8C 9C TC"
        ),
        "at most 17 cards together",
    ),
    (DOUBLE_FORECELL, TWO_DECKS.replace("H-K+K", "H-0"), "starts with an Ace"),
]


@pytest.mark.parametrize(("rules", "text", "why"), REFUSED, ids=[why for *_, why in REFUSED])
def test_a_bad_layout_is_refused_with_its_cause(rules, text, why):
    with pytest.raises(NotationError, match=why):
        lay_out(rules, Deal(layout=text))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.sampled_from(
        [(FREECELL, text) for text in (ENDGAME, *FORMS.values())]
        + [(CANDIKE, WITH_A_STOCK), (DOUBLE_FORECELL, TWO_DECKS)]
    ),
    st.lists(st.tuples(st.integers(0, 250), st.text(" \n\t,:-<>?19KHT+٣", max_size=3)), max_size=4),
)
def test_damaged_text_is_refused_or_gives_a_whole_position(sample, edits):
    rules, text = sample
    for at, added in edits:
        text = text[:at] + added + text[at:]
    try:
        position = read_layout(rules, text)
    except NotationError:
        return
    assert sum(map(len, position.piles.values())) == rules.cards
    assert read_layout(rules, write_layout(rules, position)) == position
