"""A moderator's side of the API."""

from tests.support.features.people import claimed, operate


async def new_moderator(server, name="West"):
    guest, _ = await claimed(server, name)
    await operate(server, "player", "promote", guest.id)
    return Console(server, guest)


async def report(server, by, reason="cheating", **subject):
    return await server.request("POST", "/api/reports", {"reason": reason, **subject}, by=by)


class Console:
    def __init__(self, server, guest):
        self.server, self.guest = server, guest

    async def get(self, path, **query):
        return await self.server.get(f"/api/moderation/{path}", by=self.guest, params=query)

    async def queue(self, **query):
        return (await self.get("queue", **query))["cases"]

    async def case(self, key):
        return await self.get("cases", key=key)

    async def attempt(self, action, key, **more):
        body = {"action": action, "case": key, **more}
        return await self.server.request("POST", "/api/moderation/actions", body, by=self.guest)

    async def act(self, action, key, **more):
        answer = await self.attempt(action, key, **more)
        assert answer.status == 201, answer.body
        return answer.body

    async def attempt_undo(self, line):
        path = f"/api/moderation/log/{line['id']}/undo"
        return await self.server.request("POST", path, {}, by=self.guest)

    async def undo(self, line):
        answer = await self.attempt_undo(line)
        assert answer.status == 201, answer.body
        return answer.body
