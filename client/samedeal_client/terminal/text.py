"""Formats text for a terminal. Whatever came from a server passes through `clean`."""

import re
import sys
import textwrap
from collections.abc import Iterable, Sequence
from typing import Final, TypeAlias

import click
from prompt_toolkit.formatted_text import fragment_list_width

from samedeal_client.terminal.encoding import encodable

Span: TypeAlias = tuple[str, str]
"""A span is a style's name and the text to show in that style."""
Line: TypeAlias = list[Span]

# This matches controls, line breaks, lone surrogates, and marks that reorder nearby text.
_UNSAFE: Final = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]",
)


def clean(text: str) -> str:
    return encodable(_UNSAFE.sub("?", text), sys.stdout.encoding or "utf-8")


def say(*lines: str, err: bool = False) -> None:
    for line in lines:
        click.echo(clean(line).rstrip(), err=err)


def width(text: str) -> int:
    return fragment_list_width([("", clean(text))])


def fit(text: str, columns: int, *, right: bool = False) -> str:
    """Pads or cuts the text to exactly `columns` wide."""
    text = clean(text)
    if width(text) > columns:
        ellipsis = clean("…")[:columns]
        while text and width(text + ellipsis) > columns:
            text = text[:-1]
        text += ellipsis
    padding = " " * (columns - width(text))
    return padding + text if right else text + padding


def wrapped(columns: int, *paragraphs: str) -> list[str]:
    """Breaks each paragraph into lines, narrowing it until its wide characters fit too."""
    lines = []
    for paragraph in map(clean, paragraphs):
        tries = (textwrap.wrap(paragraph, length) for length in range(columns, 0, -1))
        lines += next(each for each in tries if all(width(line) <= columns for line in each))
    return lines


def heading(title: str, facts: str, columns: int, *, online: bool = True) -> Line:
    """Returns a window's top line. The title is cut to make room for the facts at its right."""
    left = fit(f" {title}", max(1, columns - width(facts) - 1))
    return [("heading" if online else "offline", f"{left}{facts} ")]


def plain(line: Line) -> str:
    return "".join(text for _, text in line)


def block_width(lines: list[Line]) -> int:
    return max(width(plain(line)) for line in lines)


def beside(left: list[Line], right: list[Line], gap: int) -> list[Line]:
    at = block_width(left) + gap
    lines = left + [[]] * (len(right) - len(left))
    for row, extra in enumerate(right):
        lines[row] = [*lines[row], ("", " " * (at - width(plain(lines[row])))), *extra]
    return lines


def table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    """Lays out a table. A head that starts with `>` is right-aligned, and None shows as a dash."""
    cells = [[head.removeprefix(">") for head in heads]]
    cells += [["-" if cell is None else str(cell) for cell in row] for row in rows]
    widths = [min(32, max(map(width, column))) for column in zip(*cells, strict=True)]
    return [
        "  ".join(
            fit(cell, columns, right=head.startswith(">"))
            for cell, columns, head in zip(row, widths, heads, strict=True)
        ).rstrip()
        for row in cells
    ]


def clock(ms: int) -> str:
    minutes, seconds = divmod(ms // 1000, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def exact_time(ms: int | None) -> str:
    return "-" if ms is None else f"{clock(ms)}.{ms % 1000 // 10:02}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "!", "?")) else ".")
