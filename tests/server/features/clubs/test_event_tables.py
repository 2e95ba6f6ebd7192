"""An event's table follows the club's members until the event ends, and never after."""

import pytest

from tests.support.features.people import new_club, new_event, operate, play_deal, start_deal

AS_PLAYED = [("North", 14), ("South", 10), ("West", 6)]
WITHOUT_SOUTH = [("North", 14), ("West", 10)]


class Cup:
    """An event that three members have played, and that is still open."""

    async def play(self, server):
        self.server, self.organiser = server, await server.guest("Organiser")
        self.guests = [await server.guest(name) for name, _ in AS_PLAYED]
        self.north, self.south, self.west = self.guests
        self.club = await new_club(server, self.organiser, *self.guests, approval=False)
        self.path = await new_event(server, self.club, self.organiser, points=[14, 10, 6])
        self.codes = [
            await play_deal(server, self.path, guest, seconds=seconds)
            for guest, seconds in zip(self.guests, (60, 70, 80), strict=True)
        ]
        return self

    async def close(self):
        return (await self.server.post(f"{self.path}/close", by=self.organiser))["status"]

    async def remove(self, guest, by=None):
        path = f"/api/clubs/{self.club['id']}/members/{guest.id}"
        assert (await self.server.request("DELETE", path, by=by or guest)).status == 200

    async def join(self, guest):
        body = {"invitation": self.club["invitation"]}
        await self.server.post("/api/memberships", body, by=guest)

    async def entries(self):
        return (await self.server.get(f"{self.path}/results", by=self.organiser))["entries"]

    async def points(self):
        return [(entry["name"], entry["points"]) for entry in await self.entries()]

    async def csv(self):
        path = f"{self.path}/results.csv"
        return (await self.server.request("GET", path, by=self.organiser)).body


@pytest.fixture
async def cup(still):
    return await Cup().play(still)


async def test_a_finished_table_outlasts_leaving_removal_and_rejoining(cup):
    assert (await cup.close(), await cup.points()) == ("finished", AS_PLAYED)
    before = await cup.entries(), await cup.csv()
    await cup.remove(cup.south)
    await cup.remove(cup.north, by=cup.organiser)
    assert (await cup.entries(), await cup.csv()) == before
    await cup.join(cup.south)
    assert (await cup.entries(), await cup.csv()) == before


async def test_a_winner_who_deletes_their_account_stays_without_a_name(still, cup):
    await cup.close()
    before = await cup.csv()
    await still.request("POST", "/api/me/delete", {}, by=cup.north)
    assert await cup.points() == [("Deleted player", 14), *AS_PLAYED[1:]]
    assert await cup.csv() == before.replace("North", "Deleted player")


async def test_an_open_table_follows_the_members(still, cup):
    for _ in range(2):
        await cup.remove(cup.south)
        assert await cup.points() == WITHOUT_SOUTH
        await cup.join(cup.south)
        assert await cup.points() == AS_PLAYED
    await still.request("POST", "/api/me/delete", {}, by=cup.south)
    assert await cup.points() == WITHOUT_SOUTH


async def test_someone_who_returns_is_back_only_once_admitted(still, cup):
    path = f"/api/clubs/{cup.club['id']}"
    await still.request("PATCH", path, {"approval": True}, by=cup.organiser)
    await cup.remove(cup.south)
    await cup.join(cup.south)
    assert await cup.points() == WITHOUT_SOUTH
    await still.request("PUT", f"{path}/members/{cup.south.id}", by=cup.organiser)
    assert await cup.points() == AS_PLAYED


async def test_someone_who_was_out_at_the_end_stays_off_even_after_a_restore(still, cup, tmp_path):
    await cup.remove(cup.south)
    await cup.close()
    await operate(still, "backup", str(tmp_path / "backup.db"))
    await still.stop()
    await operate(still, "restore", str(tmp_path / "backup.db"), "--replace")
    await still.open()
    await cup.join(cup.south)
    assert await cup.points() == WITHOUT_SOUTH
    export = await still.get("/api/me/export", by=cup.south)
    assert len(export["tables"]["event_dropouts"]) == 1


@pytest.mark.parametrize("how", ["leaves", "deletes their account"])
async def test_a_table_is_fixed_at_closing_time_before_the_server_has_noticed(still, cup, how):
    still.clock.step(3600)
    if how == "leaves":
        await cup.remove(cup.south)
    else:
        await still.request("POST", "/api/me/delete", {}, by=cup.south)
    assert [points for _, points in await cup.points()] == [14, 10, 6]


async def test_a_table_is_fixed_as_the_last_attempt_ends(still, cup):
    last = await start_deal(still, cup.path, cup.organiser)
    assert await cup.close() == "closing"
    await cup.remove(cup.south)
    await last.tell("resign")
    await cup.remove(cup.north)
    await cup.join(cup.south)
    assert await cup.points() == [*WITHOUT_SOUTH, ("Organiser", 0)]


async def test_a_strike_moves_the_others_up_until_it_is_released(still, cup):
    await cup.close()
    before = await cup.entries()
    await cup.remove(cup.west)
    await operate(still, "result", "strike", cup.codes[1])
    assert await cup.points() == WITHOUT_SOUTH
    await operate(still, "result", "release", cup.codes[1])
    assert await cup.entries() == before
