import itertools

import pytest


@pytest.fixture
def new_database(request, tmp_path):
    """`new_database(kind)` gives the URL of an empty one."""
    numbers = itertools.count()

    def new_database(kind):
        if kind == "sqlite":
            return f"sqlite:///{tmp_path / f'new-{next(numbers)}.db'}"
        return request.getfixturevalue("postgresql").new_database()

    return new_database
