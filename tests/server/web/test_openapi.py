"""The OpenAPI document and the JSON Schemas."""

import subprocess
from asyncio import to_thread

import jsonschema_rs
import pytest

from samedeal_server.mounted import ENDPOINTS
from tests.support.features.matches import matched
from tests.support.process import SCRIPTS
from tests.support.storage.contents import DEAL, LINE, play_a_little

pytestmark = pytest.mark.databases("sqlite")

CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
)


async def test_every_endpoint_is_described_under_a_name_of_its_own(serve):
    server = await serve(public_url="https://example.org/solitaire/")
    document = await server.get("/api/openapi.json")
    operations = [document["paths"][e.path][e.method.lower()] for e in ENDPOINTS]
    assert len({operation["operationId"] for operation in operations}) == len(ENDPOINTS)
    assert all(operation["description"] for operation in operations)
    assert document["servers"] == [{"url": "https://example.org/solitaire"}]
    assert document["paths"]["/api/races"]["post"]["security"] == [{"token": []}, {"cookie": []}]


async def test_the_frames_of_a_race_fit_their_schemas(server):
    from_client, from_server = [
        jsonschema_rs.validator_for(await server.get(f"/api/schemas/from-{side}.json"))
        for side in ("client", "server")
    ]
    winner, other = await server.running_race(deal=DEAL)
    await other.act({"type": "draw"})
    await other.tell("start")
    await winner.play(LINE)
    await other.send({"type": "resign"})
    await other.finished()

    frames = winner.received + other.received
    for frame in frames:
        from_server.validate(frame)
    kinds = {"snapshot", "diff", "refused", "progress", "race", "pong", "error"}
    assert {frame["type"] for frame in frames} == kinds
    assert from_client.is_valid({"seq": 1, **LINE[0]})
    assert not from_client.is_valid(LINE[0])
    assert not from_server.is_valid({"type": "diff"})


async def test_the_frames_of_the_queue_fit_their_schema(server):
    from_queue = jsonschema_rs.validator_for(await server.get("/api/schemas/from-queue.json"))
    _, (socket, _) = await matched(server, await server.guest(), await server.guest())
    assert from_queue.is_valid(socket.received[-1])
    assert not from_queue.is_valid({"type": "matched"})


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.parametrize("known", [False, True], ids=["any path", "a finished race"])
@pytest.mark.databases("sqlite", "postgresql")
async def test_schemathesis_finds_no_5xx_and_no_mismatch(server, tmp_path, known):
    winner, loser = await play_a_little(server)
    await winner.play(LINE[winner.seq :])
    await loser.tell("resign")
    in_path = {"code": winner.code, "id": winner.guest.id, "other": loser.guest.id}
    parameters = "".join(f'"path.{name}" = "{value}"\n' for name, value in in_path.items())
    (tmp_path / "schemathesis.toml").write_text(f"[parameters]\n{parameters}" if known else "")
    run = await to_thread(
        subprocess.run,
        [
            *(SCRIPTS / "schemathesis", "run", f"{server.url}/api/openapi.json", "--seed=1"),
            *("--phases=coverage,fuzzing", "--max-examples=15", "--suppress-health-check=all"),
            f"--checks={','.join(CHECKS)}",
            f"--header=Authorization: Bearer {loser.guest.token}",
            "--request-timeout=60",
            # These would end the token, and every later request would only get a 401.
            *("--exclude-name=DELETE /api/session", "--exclude-name=DELETE /api/me/tokens"),
            *("--exclude-name=POST /api/session", "--exclude-name=POST /api/me/delete"),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
