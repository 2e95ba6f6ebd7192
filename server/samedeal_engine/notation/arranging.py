"""Lists the ways in which a layout's lines could make a tableau."""

from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Final

from samedeal_engine.cards import Pile
from samedeal_engine.notation.errors import NotationError
from samedeal_engine.notation.scanning import Line, Scan
from samedeal_engine.rules import Rules

_AS_PILES: Final = "Each line is a pile"
_AS_COLUMNS: Final = "Each column is a pile"


def arrangements(rules: Rules, found: Scan) -> dict[str, list[Pile]]:
    """Returns at least one tableau, each under a label that says how the lines were read."""
    lines, count = found.lines, len(rules.tableau)
    if len(lines) == 1 and len(cards := lines[0].cards) == sum(rules.tableau):
        rest = iter(cards)
        return {
            "The cards are listed pile by pile": [bytes(islice(rest, n)) for n in rules.tableau],
            "The cards are listed row by row": _dealt(rules, cards),
        }
    piles = None if found.header else _as_piles(lines, count)
    if piles and len(lines) == count and any(line.labelled for line in lines):
        return {_AS_PILES: piles}
    columns = _as_columns(found, count, may_be_narrow=len(lines) == count)
    # A deal's last row may skip piles, which a text that has lost its spacing does not show.
    if [len(line.slots) for line in lines] == _row_sizes(rules) and not _has_gap(lines):
        columns = _dealt(rules, b"".join(line.cards for line in lines))
    if columns and not piles and not found.header and _could_be_fewer_piles(lines, count):
        piles = [line.cards for line in lines] + [b""] * (count - len(lines))
    ways = {label: way for label, way in ((_AS_PILES, piles), (_AS_COLUMNS, columns)) if way}
    if not ways:
        raise NotationError(
            f"{rules.name} has {count} piles, but these cards make neither {count} lines nor "
            f"{count} columns. Write each pile on a line, with ':' alone for an empty one"
        )
    return ways


def _as_piles(lines: list[Line], count: int) -> list[Pile] | None:
    if any(line.cards and line.slots[len(line.cards) - 1].card is None for line in lines):
        return None
    numbered = {line.number: line.cards for line in lines}
    places = range(count) if 0 in numbered else range(1, count + 1)
    if len(numbered) == len(lines) and set(numbered) <= set(places):
        return [numbered.get(place, b"") for place in places]
    if lines[-1].at - lines[0].at + 1 == count:  # Blank lines stand for the empty piles.
        placed = {line.at - lines[0].at: line.cards for line in lines}
        return [placed.get(place, b"") for place in range(count)]
    return [line.cards for line in lines] if len(lines) == count else None


def _could_be_fewer_piles(lines: list[Line], count: int) -> bool:
    """Returns whether the lines could as well be piles, with the empty ones left out."""
    return len(lines) < count and not any(_has_gap([lines[0], line]) for line in lines)


def _as_columns(found: Scan, count: int, *, may_be_narrow: bool) -> list[Pile] | None:
    top = found.header or found.lines[0]
    if len(top.slots) > count or (len(top.slots) < count and not may_be_narrow):
        return None
    piles = [b""] * count
    for row, line in enumerate(found.lines):
        for column, slot in zip(_columns(line, top), line.slots, strict=True):
            if slot.card is None:
                continue
            if column >= count or len(piles[column]) != row:
                return None
            piles[column] += bytes([slot.card])
    return piles


def _columns(line: Line, top: Line) -> Iterator[int]:
    """Yields the column of each of the line's slots, judged by those of the top line."""
    for index, slot in enumerate(line.slots):
        if len(line.slots) >= len(top.slots):
            yield index
        elif top.slots[-1].field:
            yield sum(each.field < slot.field for each in top.slots)
        elif not _has_gap([top, line]):
            yield index
        else:
            offsets = [abs(each.start + each.end - slot.start - slot.end) for each in top.slots]
            yield offsets.index(min(offsets))


def _has_gap(lines: list[Line]) -> bool:
    """Returns whether the last line leaves out a column before its end, unlike the first."""
    top, last = lines[0].slots, lines[-1].slots
    if not top or not last or any(slot.card is None for slot in last):
        return bool(last)
    if top[-1].field:
        return last[-1].field - top[0].field >= len(last)
    usual = max((after.start - before.end for before, after in pairwise(top)), default=1)
    spaces = [after.start - before.end for before, after in pairwise(last)]
    return last[0].start > top[0].start + 1 or max(spaces, default=0) > usual + 1


def _row_sizes(rules: Rules) -> list[int]:
    return [sum(row < size for size in rules.tableau) for row in range(max(rules.tableau))]


def _dealt(rules: Rules, cards: Pile) -> list[Pile]:
    piles, rest = [b""] * len(rules.tableau), iter(cards)
    for row in range(max(rules.tableau)):
        for index, size in enumerate(rules.tableau):
            if row < size:
                piles[index] += bytes(islice(rest, 1))
    return piles
