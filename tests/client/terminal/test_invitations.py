import pytest

from samedeal_client import ApiError, Client
from tests.support.features.admission import invitation_link


@pytest.fixture
async def server(serve):
    return await serve(private=True, site_name="Riverside", notice="Cake on Friday")


async def test_a_bot_signs_up_with_an_invitations_link(server):
    link = await invitation_link(server)
    client = Client(link)
    with pytest.raises(ApiError, match="private"):
        await client.sign_up("Robot", bot=True)
    assert (await client.sign_up("Robot", bot=True, invitation=link)).bot_account
    assert (await client.session()).site.admitted
    await client.accept_invitation(link)
    assert (await client.create_race("freecell")).game == "freecell"


async def test_the_terminal_enters_by_a_pasted_link_and_shows_the_notice(server, account):
    for command in (["lobby"], ["solo", "freecell"], ["history", "--player", "0123456789abcdef"]):
        refusal = await account.run(*command, status=1)
        assert "samedeal accept LINK" in refusal
        assert "Cake" not in refusal
    assert "not an invitation" in await account.run("accept", "ACDFHJ", status=1)
    link = await invitation_link(server)
    del account.environment["SAMEDEAL_SERVER"]
    assert "North is admitted to Riverside" in await account.run(f"<{link}>.", "--name", "North")
    assert "used already" in await account.run("accept", link, "--name", "South", status=1)
    for command in (["lobby"], ["leaderboard", "freecell"], ["accept", link]):
        output = await account.run(*command, "--server", server.url)
        assert output.count("Notice from Riverside: Cake on Friday") == 1
