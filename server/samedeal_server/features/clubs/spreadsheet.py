"""Writes an event's table as CSV, so that a spreadsheet reads no name as a formula or a value."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from typing import Final

from samedeal_server.features.clubs.result_queries import EventResults

_OF_A_DEAL: Final = ("state", "place", "score", "moves", "time_ms", "points")
_MONTH: Final = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+"
_FORMULA: Final = re.compile(r"""[\s"]*[-=+@']""")
_VALUE: Final = re.compile(rf"true|false|(?=.*\d)([\d\W]|e|[ap]m|{_MONTH})+", re.IGNORECASE)


def results_csv(table: EventResults) -> bytes:
    per_deal = [f"deal_{deal.number}_{part}" for deal in table.event.deals for part in _OF_A_DEAL]
    return csv_file(
        ["place", "name", "player", "points", "played", "won", *per_deal],
        (
            [
                *(entry.place, as_text(entry.name), as_text(entry.player)),
                *(entry.points, entry.played, entry.won),
                *(deal and getattr(deal, part) for deal in entry.results for part in _OF_A_DEAL),
            ]
            for entry in table.entries
        ),
    )


def csv_file(header: list[str], rows: Iterable[list[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    return text.getvalue().encode("utf-8-sig")


def as_text(cell: str) -> str:
    # Where the decimal mark is a comma, a spreadsheet starts a new cell at each semicolon.
    marked = ";".join(f"'{part}" if _is_formula(part) else part for part in cell.split(";"))
    return f"'{marked}" if not _is_formula(cell) and _VALUE.fullmatch(cell) else marked


def _is_formula(cell: str) -> bool:
    return _FORMULA.match(unicodedata.normalize("NFKC", cell)) is not None
