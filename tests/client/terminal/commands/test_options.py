from datetime import date

import click
import pytest

from samedeal_client import Deal
from samedeal_client.terminal.commands import options


def test_times_and_deals_are_read_as_people_write_them():
    times = ["90", "90s", "10 min", "1H", "2:30"]
    assert [options.duration(each) for each in times] == [90, 90, 600, 3600, 150]
    assert options.deal("#11,982") == Deal(number=11982)
    assert options.deal("\u200f۶۱۷") == Deal(number=617)
    assert options.deal(f"“{'Ａ' * 32}”") == Deal(seed="a" * 32)
    assert (options.duration("１０ｍ"), options.seats("٤")) == (600, 4)
    assert options.day("۲۰۲۶/۲/۴") == date(2026, 2, 4)
    assert options.deal("1" * 32) == Deal(seed="1" * 32)


@pytest.mark.parametrize("read", [options.duration, options.deal, options.seats, options.day])
@pytest.mark.parametrize("typed", ["soon", "0", "9999999999"])
def test_a_bad_option_says_what_to_give(read, typed):
    with pytest.raises(click.BadParameter, match="give a"):
        read(typed)
