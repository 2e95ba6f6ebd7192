import json
import re
from datetime import date
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from samedeal_client.connection import Connection
from samedeal_client.messages import Announcement, FollowedBoard, Reaction, Refused
from samedeal_client.models import HouseRules, Match, MatchWins, Player
from samedeal_client.terminal.controller import Controller
from samedeal_client.terminal.guests import GuestFile
from samedeal_client.terminal.remarks import Remarks
from samedeal_client.terminal.session import TerminalSession
from samedeal_client.terminal.text import clean, plain, width
from samedeal_client.terminal.views.board import draw_board
from samedeal_client.terminal.views.pages import help_page
from samedeal_client.terminal.views.screen import race_screen, title
from samedeal_engine.rules import GAMES
from tests.client.samples import dealt, game_named, race_of, snapshot_of, standing

RUN = ["QH", "JS", "TH", "9S", "8H", "7S", "6H", "5S", "4H", "3S", "2H", "AS"]
CROWD = [standing(f"{number}" + "札" * 30, score=9) for number in range(99)] + [standing("North")]


@pytest.fixture
def controller_for(tmp_path):
    def controller_for(game, standings=CROWD, board=None, status="running", **fields):
        board = board or (dealt(game) if status in ("running", "finished") else None)
        snapshot = snapshot_of(race_of(game, standings, status, **fields), board)
        session = TerminalSession("http://127.0.0.1:8080", None, GuestFile(tmp_path))
        return Controller(session, game_named(game), Connection(snapshot, watch=False), auto=True)

    return controller_for


def shown(controller):
    """The screen above the prompt at 80x24, which it must fit."""
    lines = [plain(line) for line in race_screen(controller, 23, 80)]
    assert len(lines) == 23
    assert max(map(width, lines)) <= 80
    return "\n".join(lines)


@pytest.mark.parametrize("game", GAMES)
def test_the_longest_pile_shows_every_card_in_order(controller_for, game):
    board = dealt(game)
    board["t1"] += RUN
    rows = shown(controller_for(game, board=board)).splitlines()[5:-1]
    cards = re.findall(r"(?:10|\w)[♣♦♥♠]|░+", " ".join(row[:5] for row in rows))
    letters = str.maketrans("♣♦♥♠", "CDHS")
    seen = ["??" if "░" in card else card.replace("10", "T").translate(letters) for card in cards]
    assert seen == board["t1"]


@pytest.mark.parametrize("height", range(6, 30))
def test_a_small_window_still_shows_the_top_of_a_long_pile(height):
    board = dealt("double-forecell")
    board["t1"] += RUN
    lines = draw_board(game_named("double-forecell"), board, height + 1)
    assert len(lines) <= height + 1
    assert plain(lines[-1]).split()[0] == "A♠"


@pytest.mark.parametrize("status", ["lobby", "countdown", "running", "finished"])
def test_a_hundred_players_fit_and_you_are_among_those_shown(controller_for, status):
    controller = controller_for("freecell", status=status)
    controller.page = "standings" if status == "finished" else None
    assert re.search(r"North.*\n.*and \d+ more", shown(controller))


@pytest.mark.parametrize("game", GAMES)
async def test_help_and_rules_fit_whole(controller_for, game):
    controller = controller_for(game)
    await controller.handle("?")
    assert help_page(controller.game)[-1] in shown(controller)
    await controller.handle("RULES")
    assert "the clock runs on" in " ".join(shown(controller).split())


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437", "koi8-r", "euc-kr", "shift_jis"])
@pytest.mark.parametrize("game", ["candike", "double-forecell"])
def test_a_narrow_encoding_gets_letters_for_suits_and_still_fits(
    controller_for, monkeypatch, game, encoding
):
    monkeypatch.setattr("sys.stdout", SimpleNamespace(encoding=encoding))
    controller = controller_for(game)
    controller.seat.redeals_left = 1
    text = "\n".join(clean(line) for line in shown(controller).splitlines())
    assert text.encode(encoding).count(b"?") == text.count("? help") == 1
    assert all(dealt(game)[pile][-1].replace("T", "10") in text for pile in ("t1", "t2", "t3"))


async def test_a_lobby_says_who_is_missing_or_removed_and_who_may_start(controller_for):
    crowd = [Player(str(number), f"{'札' * 30}{number}") for number in range(40)]
    lobby = {"missing": [Player("s", "South"), *crowd], "removed": crowd, "host_away": True}
    controller = controller_for("freecell", status="lobby", host="West", **lobby)
    assert re.search(r"kept for: South, 札.*\n Removed: 札(.|\n)*host is away", shown(controller))
    await controller.handle("start")
    assert list(controller.seat.outbox) == ['{"type":"ready"}', '{"type":"start"}']
    await controller.handle("remove south")
    assert controller.seat.outbox[-1] == '{"type":"remove","player":"s"}'


async def test_a_host_tells_namesakes_apart_by_their_tags(controller_for):
    first, second, third = "c3a4d0719939212a", "b5142b65cb093ed6", "0f00000000000000"
    seated = [replace(standing("Sam"), player=first), replace(standing("SAM"), player=second)]
    seated.append(standing("North"))
    assert re.search(
        r"\(C3A4\) Sam.*\n.*\(B514\) SAM.*\n.*  North", shown(controller_for("munger", seated))
    )

    controller = controller_for(
        "freecell", seated, status="lobby", host="North", removed=[Player(third, "sam")]
    )
    assert all(name in shown(controller) for name in ("(0F00) sam", "(C3A4) Sam", "(B514) SAM"))
    await controller.handle("remove sam")
    assert "give one of B514, C3A4." in shown(controller)
    for line in ("remove b514", "remove (C3A4) Sam", f"remove {second}", "readmit sam"):
        await controller.handle(line)
    assert [json.loads(sent)["player"] for sent in controller.seat.outbox] == [
        second,
        first,
        second,
        third,
    ]


async def test_an_old_warning_hides_neither_the_end_of_a_round_nor_the_rematch(controller_for):
    controller = controller_for("freecell", [standing("North"), standing("South")], host="South")
    over = [standing("North", "timed_out"), standing("South", "timed_out")]
    for change, news in [
        ({"ends_ms": 15_000}, "The host has ended the round"),
        ({"status": "finished", "standings": over}, "Type rematch"),
    ]:
        await controller.handle("nonsense")
        assert "not a move" in shown(controller)
        controller.seat.race = replace(controller.seat.race, **change)
        controller.seat.listeners[0](None)
        assert news in shown(controller)


@pytest.mark.parametrize(("ends_ms", "is_offered"), [(1_200_000, True), (15_000, False)])
def test_end_is_offered_until_it_is_used(controller_for, ends_ms, is_offered):
    controller = controller_for("freecell", host="North", can_end=True, ends_ms=ends_ms)
    assert ("Type end" in shown(controller)) == is_offered


def test_a_long_link_is_shown_whole(controller_for):
    controller = controller_for("freecell", status="lobby")
    controller.session.share_url = "https://a-rather-long-name.cards.test/games/patience/"
    assert shown(controller).count(controller.session.link("ACDFHJ")) == 2


async def test_enter_closes_a_page_and_only_then_draws(controller_for):
    controller = controller_for("athena")
    for line in ("?", "", ""):
        await controller.handle(line)
    assert [sent.action.auto for sent in controller.seat.pending] == [True]


async def test_a_lost_line_is_shown_with_the_moves_that_wait(controller_for):
    controller = controller_for("freecell")
    controller.seat.online = False
    await controller.handle("1c")
    assert "Reconnecting…  1 move waiting" in shown(controller)


def test_the_last_minute_is_counted_down(controller_for):
    standings = [standing("South", "won"), standing("North")]
    screen = shown(
        controller_for("freecell", standings, kind="quick_match", last_call=60, ends_ms=60_000)
    )
    assert re.search(r"\d:\d\d left.*South has won", screen, re.DOTALL)


@pytest.mark.parametrize("status", ["lobby", "running"])
def test_a_ghost_is_labelled_by_its_kind_and_not_by_its_name(controller_for, status):
    impostor, ghost = standing("Ghost of West"), standing("Geist", kind="ghost", ghost_of="East")
    screen = shown(controller_for("freecell", [impostor, ghost, standing("North")], status=status))
    assert re.findall(r"\[ghost\] (\w+)", screen) == ["East"]


def test_a_long_refusal_is_shown_whole(controller_for):
    controller = controller_for("double-forecell")
    message = "only 2 cards can move with 1 free cell and 1 empty pile (the pile they go to does not count)"  # noqa: E501
    controller.seat.listeners[0](Refused(1, "illegal_move", message))
    assert message[1:] in " ".join(shown(controller).split())


def test_a_name_cannot_carry_an_escape_sequence(controller_for):
    screen = shown(controller_for("freecell", [standing("\x1b[2J\x9b\u202e\n"), standing("North")]))
    assert "?[2J???" in screen


def test_an_attempt_in_an_event_is_not_taken_for_practice(controller_for):
    controller = controller_for(
        "freecell", [standing("North", "waiting")], status="lobby", kind="event"
    )
    assert not controller.seat.race.traits.auto_ready  # or its clock would start unasked
    assert re.search(r"club event.*One ranked attempt", shown(controller), re.DOTALL)


def test_only_bakers_game_says_kings_only(controller_for):
    assert [game for game in GAMES if "Kings only" in title(controller_for(game))] == [
        "bakers-game"
    ]


@pytest.mark.parametrize(
    ("kind", "heading", "choices"),
    [
        ("practice", "practice", "Type new for another deal · "),
        ("friendly", "ACDFHJ", "Type rematch to play again · "),
        ("quick_match", "ACDFHJ · rated", "Type new for another opponent · rematch (unrated) · "),
        ("daily", "daily 2031-03-12", ""),
        ("event", "club event", ""),
        ("ghost", "against a bot", "Type new for another ghost · "),
        ("relay", "ACDFHJ", ""),
    ],
)
def test_the_kind_decides_the_title_and_what_follows_the_game(
    controller_for, kind, heading, choices
):
    standings = [standing("North", "won"), standing("Bot", kind="bot")]
    controller = controller_for("freecell", standings, kind=kind, daily=date(2031, 3, 12))
    assert title(controller) == f"FreeCell · {heading}"
    assert shown(controller).endswith(f"\n {choices}b board · q leave")


def match_of(north, south, winner=None, by_forfeit=False):
    score = [MatchWins("North", "North", north), MatchWins("South", "South", south)]
    return {"first_to": 3, "match": Match(score, winner, by_forfeit)}


@pytest.mark.parametrize(
    ("status", "match", "words"),
    [
        ("lobby", match_of(0, 0), "First to 3.\n"),
        ("running", match_of(1, 0), "First to 3: North 1, South 0.\n"),
        ("running", match_of(1, 2), "First to 3: South 2, North 1. Match point."),
        ("finished", match_of(3, 2, "North"), "You win the match: North 3, South 2."),
        ("finished", match_of(1, 0, "South", True), "South wins the match by forfeit"),
    ],
)
def test_a_match_shows_its_score_match_point_and_winner(controller_for, status, match, words):
    state = {"lobby": "waiting", "running": "playing", "finished": "resigned"}[status]
    standings = [standing("North", state), standing("South", state)]
    assert words in shown(controller_for("freecell", standings, status=status, **match))


async def test_house_rules_are_shown_and_nothing_that_they_forbid_is_sent(controller_for):
    terms = {"house_rules": HouseRules(False, False, False), "last_call": 45, "boards": "everyone"}
    lobby = shown(controller_for("athena", status="lobby", **terms))
    assert "House rules: no undo, no restart, no auto-play." in lobby
    assert "The first win leaves the others 0:45." in lobby
    assert "Anyone who is not playing can watch every board." in lobby

    controller = controller_for("athena", **terms)
    assert "no undo, no restart, no auto-play" in shown(controller)
    assert "u undo" not in shown(controller)
    for line, rule in [("u", "undo"), ("restart", "restart"), ("auto on", "auto-play")]:
        await controller.handle(line)
        assert f"The house rules allow no {rule}." in shown(controller)
    await controller.handle("")
    await controller.handle("12")
    assert [sent.action.auto for sent in controller.seat.pending] == [False, False]


async def test_remarks_are_safe_text_that_fits_fades_and_can_be_muted(controller_for):
    controller, now = controller_for("double-forecell"), 0
    controller.remarks = Remarks(clock=lambda: now)
    (hear,) = controller.seat.listeners
    hear(Announcement("Host", "Host", "\x1b[2J" + "札" * 96))
    hear(Reaction("South", "South", "good_luck"))
    assert re.search(r"Host announces: \?\[2J札(.|\n)*South: Good luck!", shown(controller))
    now = 6
    assert "announces" in shown(controller)
    assert "Good luck" not in shown(controller)
    await controller.handle("mute")
    hear(Reaction("South", "South", "wow"))
    assert not re.search("announces|Wow", shown(controller))


def test_someone_who_has_finished_is_shown_the_last_players_board(controller_for):
    standings = [standing("North", "resigned"), standing("South")]
    controller = controller_for("freecell", standings, open_boards=["South"])
    controller.watching.keep_up()
    controller.watching.keep_up()
    assert list(controller.seat.outbox) == ['{"type":"follow","players":["South"]}']
    controller.seat.receive(FollowedBoard("South", 0, dealt("freecell")))
    assert re.search(r"J♦(.|\n)*You resigned.* Watching South", shown(controller))
