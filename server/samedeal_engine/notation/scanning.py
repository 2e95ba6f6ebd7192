"""Finds the cards and the headings in a layout, as people type, save and paste it."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterator
from typing import Final

from msgspec import Struct

from samedeal_engine.cards import FACE_DOWN, KING, RANKS, SUITS, Card
from samedeal_engine.notation.errors import NotationError, quoted

_SIGNS: Final = str.maketrans("♣♧♦♢♥♡❤♠♤‐‑–—−", "CCDDHHHSS-----")
_COLOUR_CODE: Final = re.compile(r"\x1b\[[0-9;]*m")
_RANK: Final = r"(?:10|[1-9ATJQK])"
_SPACED_SIGN: Final = re.compile(rf"(?<![\w♠-♧❤])({_RANK}) ([♠-♧❤])(?!\w)", re.IGNORECASE)
_CARD: Final = re.compile(rf"(<?)(?:({_RANK})([CDHS])|([CDHS])({_RANK}))>?")
_WORD: Final = re.compile(r"[^\s,;|\"'`“”‘’\[\]*]+")
_DELIMITER: Final = re.compile(r"[\t,;|]")
_QUOTING: Final = re.compile(r"^>[> ]*", re.MULTILINE)
_LOST_LINE_END: Final = re.compile(r"/| (?=:)")
_GAP: Final = re.compile(r"[-._]{1,2}")
_RULE: Final = re.compile(r"[-=_:+]+")
_HEIGHT: Final = re.compile(rf"([CDHS])[-=:](?:K\+({_RANK})|(\d\d?|[ATJQK]))")
_FOUR_HEIGHTS: Final = re.compile(r"(?:\b[CDHS]-\w\w?\s*){4}$")
_HEADING: Final = re.compile(r"[\s\"]*([A-Z]+(?: [A-Z]+)?)\s*:")
_PILE_LABEL: Final = re.compile(
    r"[\s\"]*(?:(?:T|PILE|COL|COLUMN|STACK|CASCADE|TABLEAU) ?(\d\d?)\b[:.)]?|(\d\d?)[:.)]|:)"
)
_HEADINGS: Final = {
    **dict.fromkeys(("FOUNDATIONS", "FOUNDATION", "FOUNDS", "HOME"), "foundations"),
    **dict.fromkeys(("FREECELLS", "FREE CELLS", "FC", "CELLS"), "cells"),
    **dict.fromkeys(("STOCK", "TALON"), "stock"),
    **dict.fromkeys(("REDEALS USED", "REDEALS"), "redeals"),
    "WASTE": "waste",
    "RESERVE": "reserve",
}
STATE_SEPARATOR: Final = re.compile(r"^[ \t]*={20}[ \t]*$", re.MULTILINE)
"""Matches what `fc-solve` prints after each position of a solution."""
MOVES_HEADING: Final = re.compile(r"^[ \t]*MOVES[ \t]*:", re.MULTILINE)


class Slot(Struct, frozen=True):
    card: Card | None
    """Is None for a mark that stands for no card."""
    start: int
    end: int
    field: int
    """Counts the tabs, commas, semicolons and bars before it."""


class Line(Struct, frozen=True):
    slots: list[Slot]
    at: int = 0
    """Is its number in the text, which shows the blank lines before it."""
    labelled: bool = False
    """Says whether it begins as a pile does, with a colon or a pile's number."""
    number: int | None = None

    @property
    def cards(self) -> bytes:
        return bytes(slot.card for slot in self.slots if slot.card is not None)


class Scan(Struct):
    lines: list[Line] = []
    """Holds the lines of the tableau, which may be piles or rows."""
    header: Line | None = None
    """Is a line above the tableau that numbers or marks its columns."""
    headed: dict[str, list[Card | None]] = {}
    heights: list[int] | None = None
    redeals: int = 0


def plain(text: str) -> str:
    """Returns the text in capitals, with letters for suits, `\\n` for line ends and no marks."""
    text = _COLOUR_CODE.sub("", text)
    if not text.isascii():
        visible = (each for each in text if unicodedata.category(each) not in ("Cf", "Mn"))
        text = unicodedata.normalize("NFKC", "".join(visible))
        text = _SPACED_SIGN.sub(r"\1\2 ", text).translate(_SIGNS)
    return "\n".join(text.upper().splitlines())


def scan(text: str) -> Scan:
    """Reads plain text. Of a whole game or solution, it reads the first position."""
    found, seen = Scan(), set()
    text = _QUOTING.sub("", text)
    if "\n" not in text.strip():
        text = _LOST_LINE_END.sub("\n", text)
    for number, line in enumerate(MOVES_HEADING.split(text)[0].split("\n"), start=1):
        if found.lines and STATE_SEPARATOR.match(line):
            break
        try:
            heading = _HEADING.match(line)
            if heading and (name := _HEADINGS.get(heading[1])):
                if name in seen:
                    raise NotationError(f"there is already a line for the {name}")
                seen.add(name)
                _read_headed(found, name, line[heading.end() :])
            elif heights := _FOUR_HEIGHTS.search(line.rstrip()):  # fc-solve's default display
                _read_headed(found, "cells", line[: heights.start()])
                _read_headed(found, "foundations", heights[0])
            else:
                _read_tableau(found, line, number)
        except NotationError as error:
            raise NotationError(f"line {number}: {error}") from None
    return found


def _read_headed(found: Scan, name: str, text: str) -> None:
    words = _WORD.findall(text)
    if name == "foundations":
        found.heights = _heights(words)
    elif name != "redeals":
        found.headed[name] = [slot.card for slot in _slots(text)]
    elif re.fullmatch(r"[0-9]{1,4}", " ".join(words)):
        found.redeals = int(words[0])
    else:
        raise NotationError("give the redeals used as a number")


def _read_tableau(found: Scan, text: str, at: int) -> None:
    words = _WORD.findall(text)
    numbered = words == [str(n + 1) for n in range(len(words))]
    if len(words) > 4 and not found.lines and (numbered or set(words) == {"--"}):
        found.header = Line([Slot(None, *word.span(), field) for word, field in _fields(text)])
        return
    if label := _PILE_LABEL.match(text):
        text = " " * label.end() + text[label.end() :]
        words = _WORD.findall(text)
    words = [word for word in words if _GAP.fullmatch(word) or not _RULE.fullmatch(word)]
    known = sum(_cards_in(word) is not None for word in words)
    # A title or a remark is passed over. If it did hold a card, that card is reported as missing.
    if known > 1 or 2 * known >= len(words) > 0 or "??" in words or (label and not words):
        number = label and (label[1] or label[2])
        found.lines.append(Line(_slots(text), at, bool(label), int(number) if number else None))


def _slots(text: str) -> list[Slot]:
    slots = []
    for word, field in _fields(text):
        if word[0].strip("<>") == "??":
            raise NotationError("a layout names its face-down cards too, as in <7H>")
        if (cards := _cards_in(word[0])) is None:
            raise NotationError(f"{quoted(word[0])} is not a card")
        slots += [Slot(card, *word.span(), field) for card in cards]
    return slots


def _fields(text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Yields each word, with the number of delimiters before it."""
    delimiters = [found.start() for found in _DELIMITER.finditer(text)]
    for word in _WORD.finditer(text):
        yield word, bisect(delimiters, word.start())


def _cards_in(word: str) -> list[Card | None] | None:
    """Returns None unless the word is a gap, a card, or cards with no space between them."""
    if _GAP.fullmatch(word):
        return [None]
    if _CARD.sub("", word):
        return None
    return [
        (_rank(rank or late_rank) - 1) * 4 + SUITS.index(suit or early_suit) | FACE_DOWN * len(down)
        for down, rank, suit, early_suit, late_rank in _CARD.findall(word)
    ]


def _heights(words: list[str]) -> list[int]:
    heights: dict[str, int] = {}
    for word in words:
        if found := _HEIGHT.fullmatch(word):
            suit, height = found[1], KING + _rank(found[2]) if found[2] else _rank(found[3])
        elif found := _CARD.fullmatch(word):
            suit, height = found[3] or found[4], _rank(found[2] or found[5])
        elif _GAP.fullmatch(word):
            continue
        else:
            raise NotationError(f"{quoted(word)} is not a foundation, such as H-5 or S-0")
        if suit in heights:
            raise NotationError(f"{quoted(word)} is the second foundation of its suit")
        heights[suit] = height
    return [heights.get(suit, 0) for suit in SUITS]


def _rank(written: str) -> int:
    return int(written) if written.isdecimal() else RANKS.index(written) + 1
