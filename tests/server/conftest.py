import pytest


@pytest.fixture
def database_url(either_database_url):
    return either_database_url
