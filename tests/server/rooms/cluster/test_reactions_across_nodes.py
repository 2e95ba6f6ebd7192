async def test_a_reaction_reaches_every_node_once(start_nodes):
    owner, other = await start_nodes()
    host, rival = await owner.running_race(2)
    relayed = await other.connect(host.code, rival.guest)
    path = f"/api/races/{host.code}"
    await other.post(f"{path}/reactions", {"reaction": "good_luck"}, by=rival.guest)
    await other.post(f"{path}/announcements", {"text": "Go"}, by=host.guest)
    for socket in host, relayed:
        assert (await socket.next("reaction", "announcement"))["reaction"] == "good_luck"
        assert (await socket.next("reaction", "announcement"))["text"] == "Go"
