"""Tells whether a name passes for the site or its staff."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Final, NamedTuple

from samedeal_server.features.players.screening.words import Span, outlines, shape

_PRODUCT: Final = "Samedeal"
_TITLES: Final = """
    admin admins administrator administrators moderator moderators sysadmin sysop webmaster
    administrador administrateur amministratore moderador moderateur moderatore
    админ администратор модератор 管理员 管理員 管理人 관리자
"""
"""No name may hold one of these."""
_BADGES: Final = "mod mods official offical staff support helpdesk"
"""A player's name may not hold one of these, but `Staff Room League` is a club like any other."""
_OFFICES: Final = "administration moderation system operator security siteowner serverowner"
"""These pass for the site only if the rest of the name says nothing else."""
_FILLERS: Final = """
    the of real true verified site server team crew hq head chief lead senior global account bot
    owner help info news service customer tech dev developer www com org net app
    ceo founder creator manager boss
    club cup league open tournament championship championships world daily weekly monthly
"""
"""These do not say whose name it is."""
_DOUBLED: Final = re.compile(r"(.)\1")


class _Vocabulary(NamedTuple):
    titles: frozenset[str]
    badges: frozenset[str]
    sites: frozenset[str]
    nothing_else: re.Pattern[str]


def posing_part(name: str, words: Sequence[Span], site_name: str, *, is_player: bool) -> str | None:
    """Returns the part of the name that passes for the site or its staff, if any does."""
    known = _vocabulary(site_name)
    names_site = any(word.shapes & known.sites for word in words)
    reserved = known.titles | known.badges if is_player or names_site else known.titles
    for word in words:
        single, doubles = _DOUBLED.subn(r"\1", word.spelling)
        # Only a title is long enough to be known with a letter doubled: `Mood` is no `mod`.
        if word.shapes & reserved or (doubles and shape(single) in known.titles):
            return word.text
    return name if any(map(known.nothing_else.fullmatch, outlines(name))) else None


@cache
def _vocabulary(site_name: str) -> _Vocabulary:
    sites = [_PRODUCT, site_name]
    telling = _any_of([*sites, *f"{_TITLES} {_BADGES} {_OFFICES}".split()])
    filler = _any_of(_FILLERS.split())
    return _Vocabulary(
        frozenset(map(shape, _TITLES.split())),
        frozenset(map(shape, _BADGES.split())),
        frozenset(map(shape, sites)),
        re.compile(f"(?:{filler})*(?:{telling})(?:{telling}|{filler})*"),
    )


def _any_of(words: Iterable[str]) -> str:
    return "|".join(sorted({re.escape(shape(word).replace("l", "i")) for word in words}))
