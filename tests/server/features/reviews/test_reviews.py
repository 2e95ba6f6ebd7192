import asyncio
import shutil
import subprocess

import pytest

from samedeal_engine.rules import GAMES
from samedeal_server.features.deals.solver_process import SolverFailed
from samedeal_server.features.reviews import verdict_service
from samedeal_server.features.reviews.service import Reviews
from samedeal_server.web.endpoints import MAX_BODY_BYTES
from tests.support.features.daily import pass_days, play_daily
from tests.support.lines import winning_line
from tests.support.mistakes import losing_move

UNDO = {"type": "undo"}


def path(socket, what="review"):
    return f"/api/races/{socket.code}/{what}/{socket.guest.id}"


async def resigned(server, game="freecell", moves=5):
    deal, line = winning_line(game)
    [socket] = await server.running_race(1, game, deal=deal)
    await socket.play([*line[:moves], UNDO, line[moves - 1]])
    await socket.tell("resign")
    return socket


async def test_a_lost_race_leads_with_the_wrong_move_and_the_pause_and_is_judged_once(serve):
    server = await serve(frozen=True)
    deal, line = winning_line("bakers-game")
    made, mistake = losing_move("bakers-game")
    loser, winner = await server.running_race(2, "bakers-game", deal=deal)
    await loser.play(line[:made])
    server.clock.advance(14)
    await loser.play([mistake])
    assert (await server.request("GET", path(loser))).error == (403, "in_play")
    await winner.play(line)
    await loser.tell("resign")

    review = await server.get(path(loser))
    moves, wrong = review["moves"], made + 1
    assert [(m["number"], m["spent_ms"], m["undone"]) for m in moves] == [
        (number, 14_000 * (number == wrong), False) for number in range(1, wrong + 1)
    ]
    assert (review["stretches"], review["pauses"]) == (None, [{"move": wrong, "ms": 14_000}])
    judged = await server.get(path(loser) + "/verdicts")
    assert judged["stretches"] == [{"verdict": "lost", "first": wrong, "last": wrong, "ms": 0}]
    named = f"{wrong} ({moves[-1]['text']})"
    first, second, third = judged["findings"]
    assert (
        first["text"] == f"Move {named} lost the game: it could be won until then, but not after."
    )
    assert second["text"] == f"A pause of 14 s came before move {named}."
    assert (third["kind"], review["rival"]["player"]) == ("lead", winner.guest.id)

    await server.restart()
    await server.request("PATCH", "/api/me", {"name": "North"}, by=loser.guest)
    again = await server.get(path(loser))
    assert (again["stretches"], again["name"]) == (judged["stretches"], "North")
    await server.get(path(loser) + "/verdicts")
    assert server.services[Reviews].verdicts.solver.pid is None
    export = await server.get("/api/me/export", by=loser.guest)
    assert [row["verdicts"] for row in export["tables"]["reviews"]] == ["w" * wrong + "l"]

    lost = await server.get(path(loser) + "/solution")
    assert (lost["verdict"], lost["steps"]) == ("lost", [])
    win = await server.get(path(loser) + f"/solution?move={made}")
    [retry] = await server.running_race(1, "bakers-game", deal=deal)
    await retry.play(line[:made])
    assert retry.board == win["board"]
    await retry.play([step["action"] for step in win["steps"]])
    assert (await retry.finished())["standings"][0]["state"] == "won"


async def test_the_wait_before_resigning_or_running_out_of_time_is_a_pause(serve):
    server = await serve(frozen=True)
    deal, line = winning_line("freecell")
    early, late, idle, winner = await server.running_race(4, deal=deal, time_limit=30)
    for socket in early, late:
        await socket.play(line[:3])
    await winner.play(line)
    server.clock.advance(12)
    await early.tell("resign")
    server.clock.advance(18)
    await late.finished()
    await server.restart(outage=600)

    reviews = [await server.get(path(socket)) for socket in (early, late, idle, winner)]
    assert [review["final_pause_ms"] for review in reviews] == [12_000, 30_000, 0, 0]
    text = "A pause of 12 s came after the last move, before the game ended."
    assert reviews[0]["findings"][0] == {"kind": "pause", "move": 3, "ms": 12_000, "text": text}


@pytest.mark.databases("sqlite")
async def test_a_game_as_text_steps_back_to_its_position_in_every_game(server):
    for game in GAMES:
        socket = await resigned(server, game)
        review = await server.get(path(socket))
        assert [move["undone"] for move in review["moves"]] == [False] * 4 + [True, False, False]
        text = await server.get(path(socket, "notation"))
        assert len(text["moves"].split()) == 5
        assert await server.get(path(socket, "notation") + "?move=5") == text
        start = await server.get(path(socket, "notation") + "?move=0")
        assert start == {"layout": text["layout"], "moves": "", "position": text["layout"]}
        body = {"game": game, "layout": text["layout"], "moves": text["moves"].upper()}
        stepped = await server.post("/api/solutions", body)
        board = stepped["board"]
        for change in (change for step in stepped["steps"] for change in step["changes"]):
            board[change["pile"]][change["keep"] :] = change["add"]
        assert (board, stepped["won"], stepped["illegal"]) == (socket.board, False, None)


@pytest.mark.databases("sqlite")
async def test_bad_requests_and_illegal_moves_are_named(server):
    socket = await resigned(server)
    start = await server.get(path(socket, "notation") + "?move=0")
    win = await server.get(path(socket) + "/solution?move=0")
    body = {"game": "FreeCell", "layout": start["layout"], "moves": win["moves"]}
    assert (await server.post("/api/solutions", body))["won"]
    stepped = await server.post("/api/solutions", body | {"moves": "1a 2b 3a 4c"})
    assert (len(stepped["steps"]), stepped["illegal"]["number"]) == (2, 3)
    assert "already holds a card" in stepped["illegal"]["message"]
    for wrong, cause in (({"moves": "1a what"}, "move 2"), ({"layout": "AS AS"}, "Ace of spades")):
        answer = await server.request("POST", "/api/solutions", body | wrong)
        assert (answer.status, cause in answer.body["message"]) == (400, True), answer.body
    for asked, status in {
        path(socket, "notation") + "?move=8": 400,
        path(socket) + "/solution?move=-1": 400,
        path(socket) + f"?rival={socket.guest.id}": 400,
        path(socket) + "?rival=nobody": 404,
        f"/api/races/{socket.code}/review/nobody": 404,
    }.items():
        assert (await server.request("GET", asked)).status == status, asked


async def test_a_daily_is_sealed_and_then_compared_with_its_winner(serve):
    server = await serve(frozen=True)
    guests = [await server.guest(name) for name in ("North", "East", "South")]
    codes = [
        await play_daily(server, guest, seconds=seconds)
        for guest, seconds in zip(guests, (64, 60, 70), strict=True)
    ]
    for what in ("review/{}", "review/{}/verdicts", "review/{}/solution", "notation/{}"):
        asked = f"/api/races/{codes[0]}/{what.format(guests[0].id)}"
        assert (await server.request("GET", asked, by=guests[0])).error == (403, "sealed")
    await pass_days(server)
    for own, rival, margin in ((0, 1, -4000), (1, 0, 4000), (2, 1, -10_000)):
        review = await server.get(f"/api/races/{codes[own]}/review/{guests[own].id}")
        assert (review["rival"]["code"], review["rival"]["margin_ms"]) == (codes[rival], margin)
    assert review["findings"][1]["text"] == (
        "East led from the first card and finished 10 s before South."
    )


@pytest.mark.databases("sqlite")
async def test_a_slow_or_failing_solver_loses_no_work_and_holds_up_no_hint(server, monkeypatch):
    socket, other = await resigned(server), await resigned(server)
    released, asked = asyncio.Event(), []

    async def judge(game, deal, actions, is_proven):
        asked.append(game)
        if len(asked) == 1:
            raise SolverFailed("it was killed")
        await released.wait()
        return "u" * (len(actions) + 1)

    server.services[Reviews].verdicts.solver.judge = judge
    verdicts = path(socket) + "/verdicts"
    assert (await server.request("GET", verdicts)).error == (503, "unavailable")
    with monkeypatch.context() as patch:
        patch.setattr(verdict_service, "WAIT_SECONDS", 0)
        patch.setattr(verdict_service, "MAX_WAITING", 1)
        assert [(await server.get(verdicts))["stretches"] for _ in range(2)] == [None, None]
        assert (await server.request("GET", path(other) + "/verdicts")).status == 503
    [practice] = await server.running_race(1, deal={"number": 1})
    assert (await server.post(f"/api/races/{practice.code}/hint", by=practice.guest))["action"]
    released.set()
    texts = [finding["text"] for finding in (await server.get(verdicts))["findings"]]
    assert "The solver could not tell whether this deal could be won." in texts
    assert len(asked) == 2


async def test_a_bot_and_a_player_who_never_moved_can_be_reviewed(server):
    guest = await server.guest()
    code = (await server.post("/api/ghosts/freecell", by=guest))["code"]
    [socket] = await server.start(code, guest)
    await socket.tell("resign")
    for standing in (await socket.finished())["standings"]:
        asked = f"/api/races/{code}/review/{standing['player']}"
        assert len((await server.get(asked))["moves"]) == standing["moves"]
        assert (await server.get(asked + "/verdicts"))["stretches"] == []


@pytest.mark.skipif(not shutil.which("fc-solve"), reason="fc-solve is not installed")
async def test_a_position_goes_to_fc_solve_and_its_whole_output_comes_back(server):
    [played] = await server.running_race(1, deal={"number": 1})
    await played.play([{"type": "move", "from": "t1", "to": "c"}])
    await played.tell("resign")
    position = (await server.get(path(played, "notation")))["position"]
    solve = await asyncio.create_subprocess_exec(
        "fc-solve", "-p", "-t", "-sam", stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    output, _ = await solve.communicate(position.encode())
    assert len(output) > MAX_BODY_BYTES
    body = {"game": "freecell", "layout": position, "moves": output.decode()}
    assert (await server.post("/api/solutions", body))["won"]

    [socket] = await server.running_race(1, deal={"layout": position})
    await socket.tell("resign")
    assert (await server.get(path(socket) + "/verdicts"))["stretches"] == []
    [game] = (await server.get("/api/me/export", by=socket.guest))["games"]
    assert game["deal"] == {"layout": position}
