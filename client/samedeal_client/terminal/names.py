"""Tells apart players who share a name, with the same tags as the browser uses."""

import unicodedata
from collections import Counter
from collections.abc import Mapping
from typing import Final, Protocol

from samedeal_client.errors import ClientError
from samedeal_input import clean_id, labelled_name, tidy_name

_TAG_LENGTH: Final = 4


class _Named(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def bot_account(self) -> bool: ...


def same_name(one: str, other: str) -> bool:
    return _key(one) == _key(other)


def shown_name(who: _Named) -> str:
    """Returns the name, with a label if it is a bot account's."""
    return labelled_name(who.name, who.bot_account)


def disambiguate(names: Mapping[str, str]) -> dict[str, str]:
    """Puts a tag before each shared name, where a narrow column cannot cut it off."""
    keys = {player: _key(name) for player, name in names.items()}
    counts = Counter(keys.values())
    return {
        player: name if counts[keys[player]] == 1 else _tagged(player, name)
        for player, name in names.items()
    }


def find_player(who: str, names: Mapping[str, str]) -> str | None:
    """Returns the id of the one player whose name, tag or id was typed."""
    found = [player for player, name in names.items() if same_name(name, who)] or [
        player
        for player, name in names.items()
        if clean_id(who) in (player, player[:_TAG_LENGTH]) or same_name(_tagged(player, name), who)
    ]
    if len(found) > 1:
        tags = {player[:_TAG_LENGTH].upper() for player in found}
        choices = sorted(tags) if len(tags) == len(found) else found
        raise ClientError(f"several are called that, so give one of {', '.join(choices)}")
    return found[0] if found else None


def _tagged(player: str, name: str) -> str:
    return f"({player[:_TAG_LENGTH].upper()}) {name}"


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", tidy_name(name)).casefold().split())
