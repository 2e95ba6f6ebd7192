"""Finds the whole words in a name, however they are spaced, capitalised or disguised."""

import re
import unicodedata
from collections.abc import Iterator
from string import ascii_uppercase
from typing import Final, NamedTuple

from samedeal_server.features.players.lookalikes import name_keys

MAX_WORD_LENGTH: Final = 32
_MAX_PIECES: Final = 8
_LONG: Final = 5
"""A shorter word is too easily met by chance, as in `Ana L` or `Anai`, so it must match closely."""

_STAND_INS: Final = dict(
    zip("3457@$!ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢкм", "eastasiabcdefghijklmnoprstuvwyzkm", strict=True)
)
_FOLDED: Final = {
    ord(key): name_keys(letter).name_key
    for stand_in, letter in _STAND_INS.items()
    for key in name_keys(stand_in)
    if len(key) == 1 and not (key.isascii() and key.isalpha())
}
# Unicode gives these white letters on black circles and squares no plain form.
_BOXED: Final = {
    first + n: letter for first in (0x1F150, 0x1F170) for n, letter in enumerate(ascii_uppercase)
}
# In terms of `_class`, a piece is spaced-out letters, a word of CamelCase, or a number.
_PIECE: Final = re.compile(r"(?<![Aa])[Aa](?:[ *]+[Aa](?![Aa])){2,}|A+(?!a)|A?a+|0+")
_INNER_DIGIT: Final = re.compile(r"[3457@$!](?=.*[^\W\d])")
_STRETCHED: Final = re.compile(r"(\D)\1{2,}", re.IGNORECASE)


class Span(NamedTuple):
    """A part of a name that begins and ends with a word."""

    start: int
    end: int
    text: str
    spelling: str
    """Ignores only case, spaces and punctuation."""
    shapes: frozenset[str]
    """Has a member in common with the shapes of any text that looks like this one."""

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


def spans(name: str) -> list[Span]:
    """Returns every word of the name, and every run of words, that a list could hold."""
    text, classes = _classified(name)
    pieces = [piece.span() for piece in _PIECE.finditer(classes)]
    found = [_span(text, classes, at, at + 1) for at in _symbols(text)]
    for first, (start, first_end) in enumerate(pieces):
        for _, end in pieces[first : first + _MAX_PIECES]:
            letters = _letters(text[start:end], classes[start:end])
            if len(letters) > MAX_WORD_LENGTH:
                break
            is_split = len(letters) < _LONG and " " in classes[first_end:end]
            # A number is compared as it is, but `A55` is hardly a word in disguise.
            digits = sum(map(str.isdigit, letters))
            if not is_split and not len(letters) / 2 < digits < len(letters):
                found.append(_span(text, classes, start, end))
    return found


def whole(name: str) -> Span:
    text, classes = _classified(name)
    return _span(text, classes, 0, len(text))


def shape(word: str) -> str:
    """Returns the one of a word's shapes that does not depend on its case, for a list to hold."""
    return _shapes(whole(word).spelling)[0]


def outlines(name: str) -> set[str]:
    """Returns the shapes of the whole name, with and without its numbers, for finding parts in."""
    text, classes = _classified(name)
    readings = _letters(text, classes), _letters(text, classes.replace("0", "*"))
    if len(readings[0]) < _LONG and "a A" in classes:
        return set()  # `Mo D` is a name and an initial.
    return {each.replace("l", "i") for letters in readings for each in _shapes(letters)}


def undisguised(name: str) -> str:
    """Returns the name without punctuation, and with letters for the digits inside its words."""
    text, classes = _classified(name.strip("!|"))
    return _INNER_DIGIT.sub(lambda digit: _STAND_INS[digit[0]], _letters(text, classes))


def _classified(name: str) -> tuple[str, str]:
    text = unicodedata.normalize("NFKC", name).translate(_BOXED)
    text = "".join(each for each in text if unicodedata.category(each) != "Cf")
    return text, "".join(map(_class, text))


def _class(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Nd" or character in "@$!|":
        return "0"
    if category[0] in "LM":
        return "A" if character.isupper() else "a"
    return " " if character == " " else "*"


def _symbols(text: str) -> Iterator[int]:
    return (at for at, each in enumerate(text) if unicodedata.category(each) == "So")


def _letters(text: str, classes: str) -> str:
    return "".join(each for each, kind in zip(text, classes, strict=True) if kind in "Aa0")


def _span(text: str, classes: str, start: int, end: int) -> Span:
    part = text[start:end]
    letters = _letters(part, classes[start:end]) or part
    readings = {letters, _STRETCHED.sub(r"\1", letters), _STRETCHED.sub(r"\1\1", letters)}
    shapes = frozenset(each for reading in readings for each in _shapes(reading))
    return Span(start, end, part, letters.casefold(), shapes)


def _shapes(letters: str) -> list[str]:
    if letters.isdigit():
        return [letters]
    keys = (key.translate(_FOLDED).lower() for key in name_keys(letters))
    return [key.replace("l", "i") if len(key) >= _LONG else key for key in keys]
