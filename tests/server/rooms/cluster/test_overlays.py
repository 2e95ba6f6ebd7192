from tests.support.features.overlays import alias_of, new_key, open_overlay, refusal, shows
from tests.support.lines import winning_line

DEAL, LINE = winning_line("freecell")


async def test_an_overlay_watches_and_is_revoked_across_nodes(start_nodes):
    owner, edge = await start_nodes()
    north, south, maker = [await owner.guest(name) for name in ("North", "South", "East")]
    code = await owner.new_race(north, seats=2, deal=DEAL, boards="everyone")
    first, _ = await owner.start(code, north, south)
    key = await new_key(owner, maker, race=code)
    overlay = await open_overlay(edge, key)
    await shows(overlay, status="running")
    await overlay.send({"type": "follow", "players": [alias_of(overlay, north)]})
    assert (await overlay.next("board"))["board"] == first.board
    diff = await first.act(LINE[0])
    assert (await overlay.next("board_diff"))["changes"] == diff["changes"]
    assert [each.passive for each in owner.rooms.in_memory(code).audience] == [False, False, True]

    await owner.request("DELETE", f"/api/watch-keys/{key['id']}", by=maker)
    assert await refusal(overlay) == "unauthorized"
