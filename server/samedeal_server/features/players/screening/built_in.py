"""The blocklist that every site starts with.

It is the English list of glin-profanity (MIT), most of which is the List of Dirty, Naughty, Obscene
and Otherwise Bad Words (CC BY 4.0), with the changes below. Its lists for other languages are left
out, since they hold names such as Anita, Regina, Pinto and Lund.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Final, NamedTuple

from samedeal_server.features.players.screening.words import shape, whole

_ADDED: Final = """
    arse, bellend, big dick, chink, cumshot, dickhead, douchebag, fag, fucked, fuck off, fuck you,
    gook, heil hitler, hitler, jew killer, kill yourself, kkk, ku klux klan, my dick, nazi, paedo,
    pedo, piss, sieg heil, suck my, wanker, whore, 卐,
    arschloch, blyat, cazzo, connard, fotze, hurensohn, kurwa, maricon, mierda, pendejo, puta,
    putain, salope, vaffanculo, блядь, пидор, пизда, сука, хуй
"""
_REAL_NAMES: Final = """
    anais, anaïs, boner, butt, cumming, de cock, dick, guro, hoe, hooker, lolita, poon, quim,
    santorum, semen, shota
"""
_ORDINARY: Final = """
    bareback, big black, blue tit, cornhole, cum laude, domination, escort, fingering, girl on,
    great tit, hardcore, jelly donut, maine coon, pegging, playboy, pom, scat, shrimping, skeet,
    snatch, snowballing, spunk, suck, sucks, swinger, tainted love, tied up, twinkie, xxx
"""
_SHORTEST: Final = 3  # Two Latin letters are as likely to be someone's initials.


class BuiltIn(NamedTuple):
    blocked: frozenset[str]
    """Holds shapes, so that a disguise does not help."""
    allowed: frozenset[str]
    """Holds spellings, so that `Dick` passes and `D1ck` does not."""


@cache
def built_in() -> BuiltIn:
    allowed = frozenset(whole(word).spelling for word in f"{_REAL_NAMES},{_ORDINARY}".split(","))
    listed = {whole(word).spelling for word in (*_library_words(), *_ADDED.split(","))}
    words = {word for word in listed if len(word) >= _SHORTEST or not word.isascii()}
    plurals = {f"{word}s" for word in words - allowed if len(word) > _SHORTEST}
    return BuiltIn(frozenset(map(shape, words | plurals)), allowed)


def _library_words() -> list[str]:
    """Reads the library's list without importing its scanners, which take 40 ms."""
    package = find_spec("glin_profanity")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("glin-profanity is not installed")
    file = Path(package.origin).parent / "data" / "dictionaries" / "english.json"
    words: list[str] = json.loads(file.read_bytes())["words"]
    return words
