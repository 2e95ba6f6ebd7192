from tests.support.features.people import claimed, operate


async def test_a_word_blocked_on_one_node_is_refused_on_the_other_at_once(start_nodes):
    one, other = await start_nodes()
    north, _ = await claimed(one, "North")
    await operate(one, "player", "promote", north.id)
    for rule, status in (("allowed", 201), ("blocked", 400), ("default", 201)):
        await one.post("/api/moderation/blocklist", {"word": "turnip", "rule": rule}, by=north)
        assert (await other.request("POST", "/api/players", {"name": "Turnip"})).status == status
