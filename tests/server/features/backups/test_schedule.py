from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samedeal_server.features.backups.rules import BackupName, BackupState, Schedule

DAY = timedelta(days=1)
FOUR = datetime(2031, 3, 12, 4, tzinfo=UTC)
DAILY = Schedule(DAY, 7)


@pytest.mark.parametrize(
    ("made", "now", "is_due"),
    [(0, 23.9, False), (0, 24, True), (23.9, 24, True), (0, 24 * 40, True), (24 * 400, 1, True)],
)
def test_one_is_due_from_four_each_day_even_if_the_last_is_dated_ahead(made, now, is_due):
    state = BackupState("0123abcd", FOUR - DAY, None, FOUR + timedelta(hours=made), 1, None)
    assert DAILY.is_due(state, FOUR + timedelta(hours=now)) == is_due


def test_a_new_site_has_two_more_backups_in_its_first_hour():
    began, made = FOUR + timedelta(hours=8, microseconds=1), {}
    for minute in range(48 * 60):
        now = began + timedelta(minutes=minute)
        state = BackupState("0123abcd", began, None, max(made.values(), default=None), 1, None)
        if DAILY.is_due(state, now):
            made[minute] = now.replace(microsecond=0)
    assert list(made) == [0, 5, 60, 16 * 60, 40 * 60]


@pytest.mark.parametrize(
    "name",
    [
        "club.backup",
        "samedeal-20310312T040000Z-0123abcd.backup.gz",
        "old-samedeal-20310312T040000Z-0123abcd.backup",
        "samedeal-20311312T040000Z-0123abcd.backup",
    ],
)
def test_another_file_is_not_taken_for_an_automatic_backup(name):
    assert BackupName.parse(name) is None


def rotated(schedule, kept, made):
    kept = [*kept, made]
    return sorted({*kept} - {*schedule.expired(kept, made)})


@settings(derandomize=True, max_examples=50)
@given(st.integers(1, 9), st.lists(st.integers(0, 24 * 60 - 1), min_size=10, max_size=20))
def test_the_stated_number_is_kept_however_late_each_days_backup_is(keep, minutes_late):
    made = [
        BackupName(FOUR + timedelta(days=day, minutes=late), "0123abcd")
        for day, late in enumerate(minutes_late)
    ]
    kept = []
    for name in made:
        kept = rotated(Schedule(DAY, keep), kept, name)
    assert kept == made[-keep:]


def test_neither_a_run_of_backups_nor_a_new_database_replaces_the_weeks():
    kept = week = [BackupName(FOUR - day * DAY, "0123abcd") for day in reversed(range(6))]
    for minute in range(1, 50):
        kept = rotated(DAILY, kept, BackupName(FOUR - timedelta(minutes=minute), "0123abcd"))
    for day in range(1, 50):
        kept = rotated(DAILY, kept, BackupName(FOUR + day * DAY, "ffffffff"))
    assert {*week} <= {*kept}
    assert sum(name.database_id == "ffffffff" for name in kept) == 7
