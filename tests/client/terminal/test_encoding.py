from pathlib import Path

from samedeal_client import terminal
from samedeal_client.terminal.encoding import encodable
from samedeal_server.features.daily import rules as share


def test_every_sign_that_the_terminal_prints_has_a_stand_in():
    sources = [*Path(terminal.__file__).parent.rglob("*.py"), Path(share.__file__)]
    printed = "".join(path.read_text("utf-8") for path in sources if path.name != "notation.py")
    assert [sign for sign in set(printed) if encodable(sign, "ascii").startswith("\\u")] == []
    assert encodable("🟩⬜ 札", "cp1252") == "#. \\u672d"
