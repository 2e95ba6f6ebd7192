# /// script
# requires-python = "==3.14.*"
# dependencies = ["confusable-homoglyphs==3.3.1"]
# ///
"""Prints the table from which `race/lookalikes.py` makes a name's keys.

    uv run tools/make_name_table.py > migrations/name_table_1.json

Stored keys were made with that file, so it never changes. A table from newer Unicode data gets the
next number, and a migration that makes every key again.
"""

import json
import re
import sys
import unicodedata
from collections import defaultdict
from typing import Final

from confusable_homoglyphs.confusables import confusables_data

_ABOUT: Final = (
    f"Made by tools/make_name_table.py from the Unicode Character Database "
    f"{unicodedata.unidata_version} and Unicode's confusables (UTS 39). "
    "Copyright Unicode, Inc., under the Unicode License v3: https://www.unicode.org/license.txt. "
    "A row of `fragments` is a part of a name_key, a part of a look_key, and their characters."
)
# Fillers, variation selectors and other blanks, and the tatweel, which only stretches a word.
_BLANK: Final = re.compile(
    "[\u034f\u0640\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\ufff0-\ufffc\U0001d159\U000e0000-\U000e0fff]"
)
_FLAG_TAG: Final = re.compile("[\U000e0061-\U000e007a]")
_ACCENT: Final = "[\u0300-\u036f\u0483-\u0489\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f]"
# Latin, Greek and Cyrillic letters lose their accents. Elsewhere an accent tells letters apart.
_ACCENTED: Final = re.compile(f"([\x00-\u052f\u1d00-\u2bff\u2c60-\u2c7f\ua640-\ua7ff]){_ACCENT}+")
# Unicode calls these confusable with other letters of their own script, but their readers do not.
_DISTINCT: Final = "БЙйЬ" "զռ" "ן" "ثپںڽۑؿ" "ஈரஐஜாை" "మ" "ീൂൃറ" "ขฃคดตฆมชซฎฏฑทภฦ"  # fmt: skip


def prototypes() -> dict[int, str]:
    """The library lists each pair both ways, so a prototype is the side with more partners."""

    def weight(text: str) -> tuple[int, int, int]:
        return len(confusables_data[text]), len(text), -ord(text[0])

    found = {}
    for written, partners in confusables_data.items():
        prototype = max(written, partners[0]["c"], key=weight)
        # Right-to-left characters come between left-to-right marks.
        if len(character := written.strip("\u200e")) == 1 and character not in _DISTINCT:
            found[ord(character)] = prototype.strip("\u200e")
    return found


_PROTOTYPES: Final = prototypes()


def is_ignored(character: str) -> bool:
    if _FLAG_TAG.match(character):
        return False
    is_unseen = unicodedata.category(character) in ("Cf", "Zs") or _BLANK.match(character)
    # One accent, the Greek iota below, is a letter in upper case.
    return bool(is_unseen or (re.match(_ACCENT, character) and character == character.casefold()))


def skeleton(text: str) -> str:
    if len(text) == 1 and text in _DISTINCT:
        return text
    for form in ("NFD", "NFKD"):
        text = unicodedata.normalize(form, text).translate(_PROTOTYPES)
    text = _ACCENTED.sub(r"\1", text)
    return _BLANK.sub("", text).replace(" ", "")


def lowered(text: str, capitals: str) -> str:
    return re.sub(capitals, lambda capital: skeleton(capital[0].lower()), text)


def name_fragment(character: str) -> str:
    """A stroke without case, such as 1, counts as an I here and as an l in the other key."""
    fragment = ""
    for each in unicodedata.normalize("NFKC", character.casefold()).casefold():
        look = "" if is_ignored(each) else skeleton(each)
        fragment += look if each.islower() else look.replace("l", "i")
    return lowered(fragment, "[A-Z]")


def look_fragment(character: str) -> str:
    """L stays a capital, since its small letter is also the look of a capital I."""
    return lowered(skeleton(character), "[A-KM-Z]")


def table() -> str:
    ignored, marks, groups = "", "", defaultdict[tuple[str, str], str](str)
    for character in map(chr, range(sys.maxunicode + 1)):
        if is_ignored(character):
            ignored += character
            continue
        if _FLAG_TAG.match(character) or "\uac00" <= character <= "\ud7a3":
            continue  # Hangul syllables would only be spelt out.
        if not unicodedata.is_normalized("NFC", character):
            continue  # No tidy name holds it.
        if unicodedata.category(character) in ("Mn", "Me") and character == character.casefold():
            marks += character
        fragments = name_fragment(character), look_fragment(character)
        if fragments != (character, character):
            groups[fragments] += character
    rows = ",\n".join(readable([*pair, characters]) for pair, characters in sorted(groups.items()))
    return (
        f'{{\n"about": {json.dumps(_ABOUT)},\n"ignored": {json.dumps(ranges(ignored))},\n'
        f'"marks": {json.dumps(ranges(marks))},\n"fragments": [\n{rows}\n]\n}}\n'
    )


def ranges(characters: str) -> str:
    """Returns the inside of a regular expression's character class."""
    runs: list[list[str]] = []
    for each in characters:
        if runs and ord(each) == ord(runs[-1][-1]) + 1:
            runs[-1][1:] = [each]
        else:
            runs.append([each])
    return "".join("-".join(run) for run in runs)


def readable(row: list[str]) -> str:
    text = json.dumps(row, ensure_ascii=False)
    return "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in text)


if __name__ == "__main__":
    sys.stdout.buffer.write(table().encode())
