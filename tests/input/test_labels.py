import json
from pathlib import Path

import pytest

from samedeal_input import labelled_name

EXAMPLES = json.loads((Path(__file__).parents[1] / "data/labelled_names.json").read_bytes())


@pytest.mark.parametrize(("name", "bot_account", "shown"), EXAMPLES)
def test_no_name_passes_for_the_label_of_a_bot_account(name, bot_account, shown):
    assert labelled_name(name, bot_account) == shown
