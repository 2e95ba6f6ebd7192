"""Reads what people type and paste, in the same way for the server and the terminal.

There is one function for each kind of input. The browser's are in `app/input.js`, and both are held
to the examples in `tests/data/typed_input.json`.
"""

from samedeal_input.links import Link, find_link
from samedeal_input.text import MAX_TYPED, labelled_name, name_length, plain_text, tidy_name
from samedeal_input.values import clean_code, clean_date, clean_id, clean_number, clean_word

__all__ = [
    "MAX_TYPED",
    "Link",
    "clean_code",
    "clean_date",
    "clean_id",
    "clean_number",
    "clean_word",
    "find_link",
    "labelled_name",
    "name_length",
    "plain_text",
    "tidy_name",
]
