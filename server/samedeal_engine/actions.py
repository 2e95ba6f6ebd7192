"""What a player can do. The field names and tags are those of the protocol."""

from typing import TypeAlias

from msgspec import Struct, field


class _Action(Struct, frozen=True, omit_defaults=True, gc=False):
    pass


class Move(_Action, frozen=True, tag="move"):
    source: str = field(name="from")
    target: str = field(name="to")
    """Names a pile, or is `f` for the card's foundation or `c` for the first empty cell."""
    count: int | None = None
    """Is None to move the longest group that may go to the target."""
    auto: bool = False


class Draw(_Action, frozen=True, tag="draw"):
    auto: bool = False


class Undo(_Action, frozen=True, tag="undo"):
    pass


class Restart(_Action, frozen=True, tag="restart"):
    pass


Action: TypeAlias = Move | Draw | Undo | Restart


class IllegalMove(Exception):
    """The rules forbid an action. The text is for the player and names no unseen card."""
