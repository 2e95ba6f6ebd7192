"""The files that the first release stored, which `make_fixtures.py` describes."""

import json
import shutil
from datetime import datetime
from pathlib import Path

from tests.support.wire import Guest

FOLDER = Path(__file__).with_name("schema_0001")
STORED = json.loads((FOLDER / "answers.json").read_text("utf-8"))
NOW = datetime.fromisoformat(STORED["now"])
PLAYERS = {key: Guest(**player) for key, player in STORED["players"].items()}
RACES = STORED["races"]


def old_sqlite(path):
    """Puts the stored database at `path`, and returns its URL."""
    shutil.copyfile(FOLDER / "database.sqlite", path)
    return f"sqlite:///{path}"


def differences(then, now, where=""):
    """Where `now` does not say what `then` said. An object may have gained fields."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            yield from differences(value, now.get(key, "nothing"), f"{where}.{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from differences(*pair, f"{where}[{index}]")
    elif then != now:
        yield f"{where} was {then!r}, and is {now!r}"
