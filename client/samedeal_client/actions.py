"""Defines the actions that a player can take on their board."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct, convert, field, to_builtins

PileName: TypeAlias = Annotated[str, Meta(max_length=16)]


class Move(Struct, frozen=True, omit_defaults=True, tag="move"):
    source: PileName = field(name="from")
    target: PileName = field(name="to")
    """The target is a pile, `f` for the card's foundation, or `c` for the first empty cell."""
    count: Annotated[int, Meta(ge=1, le=999)] | None = None
    """None moves the longest group that may go to the target."""
    auto: bool = False


class Draw(Struct, frozen=True, omit_defaults=True, tag="draw"):
    auto: bool = False


class Undo(Struct, frozen=True, tag="undo"):
    pass


class Restart(Struct, frozen=True, tag="restart"):
    pass


Action: TypeAlias = Move | Draw | Undo | Restart
AnyAction: TypeAlias = Action | Struct
"""Any struct that encodes as an action will do, such as the engine's moves."""


def as_action(action: AnyAction) -> Action:
    converted: Action = convert(to_builtins(action), Action)
    return converted
