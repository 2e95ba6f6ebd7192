"""The survey's requests. `anyone` is drawn at random, and `bench.past_year` describes the rest."""

from typing import Final

from bench.survey.visit import Ask

PASSWORD: Final = "the survey's password"
_SIGN_IN: Final = {"name": "Surveyor", "password": PASSWORD}
_CUP: Final[dict[str, object]] = {"name": "Cup", "game": "freecell", "format": "knockout"}
_WEEKLY: Final = {"starts_at": "{tomorrow}", "repeat": {"every": "weekly", "zone": "UTC"}}
_EVENT: Final = {"name": "Event", "games": ["freecell"] * 10, "closes_at": "{tomorrow}"}

# fmt: off
BEFORE_PLAY: Final = [
    Ask(None, "POST /api/players", {"name": "Survey"}, "north"),
    Ask("north.id", "PATCH /api/me", {"name": "Surveyor"}),
    Ask("north.id", "POST /api/me/claim", {"password": PASSWORD}),
    Ask("north.id", "POST /api/me/recovery-code", {"password": PASSWORD}, "recovery"),
    Ask("north.id", "POST /api/me/password", {"password": PASSWORD, "new_password": PASSWORD}),
    Ask("north.id", "DELETE /api/me/other-tokens"),
    Ask("north.id", "DELETE /api/me/tokens"),
    Ask(None, "POST /api/session", _SIGN_IN),
    Ask(None, "POST /api/tokens", _SIGN_IN, "north"),
    Ask("north.id", "POST /api/me/transfer"),
    Ask("grinder", "PUT /api/me/following/{each}", each=500),
    Ask("each", "PUT /api/me/following/{regular}", each=500),
    Ask("rival", "PUT /api/me/blocks/{each}", each=100),
    Ask("rival", "PUT /api/me/presence", {"hidden": True}),
    Ask("regular", "POST /api/clubs", {"name": "Full club"}, "club"),
    Ask("regular", "POST /api/clubs/{club.id}/invitation", keep="club"),
    Ask("each", "POST /api/memberships", {"invitation": "{club.invitation}"}, each=5),
    Ask("regular", "PUT /api/clubs/{club.id}/members/{each}", each=5),
    Ask("regular", "PATCH /api/clubs/{club.id}", {"approval": False}),
    Ask("each", "POST /api/memberships", {"invitation": "{club.invitation}"}, each=499),
    Ask("regular", "POST /api/clubs/{club.id}/events", _EVENT, "event"),
    Ask("each", "POST /api/events/{event.id}/deals/1", keep="attempt", each=5),
    Ask("regular", "POST /api/tournaments", _CUP | _WEEKLY | {"club": "{club.id}"}, "weekly"),
    Ask("each", "POST /api/tournaments/{weekly.id}/entries", each=10),
    Ask("regular", "POST /api/tournaments", _CUP, "cup"),
    Ask("each", "POST /api/tournaments/{cup.id}/entries", each=256),
    Ask("regular", "POST /api/duels", {"player": "{each}", "game": "{game}"}, "duel", each=20),
    Ask("crowd[19]", "POST /api/duels/{duel.code}/accept"),
    Ask("regular", "DELETE /api/duels/{duel.code}"),
    Ask("rival", "POST /api/duels", {"player": "{regular}", "game": "{game}"}, "duel"),
    Ask("regular", "POST /api/duels/{duel.code}/decline"),
    Ask("regular", "POST /api/races", {"game": "{game}", "seats": 2, "listed": True}, "lobby", 20),
    Ask("regular", "POST /api/watch-keys", {"race": "{lobby.code}"}, "secret"),
    Ask("regular", "PATCH /api/watch-keys/{secret.id}", {"tournament": "{cup.id}"}),
    Ask("regular", "POST /api/moderation/invitations", {"max_uses": 100}, "invitation"),
    Ask("regular", "POST /api/moderation/invitations", {}, "unwanted"),
    Ask("regular", "DELETE /api/moderation/invitations/{unwanted.id}"),
    Ask("each", "POST /api/me/admission", {"invitation": "{invitation.code}"}, each=30),
    Ask("regular", "DELETE /api/moderation/admissions/{each}", each=5),
    Ask("regular", "PUT /api/moderation/admissions/{each}", each=5),
    Ask("regular", "POST /api/ghosts/{game}", each=5),
    Ask("grinder", "POST /api/ghosts/freecell", each=5),
    Ask("each", "POST /api/ghosts/{game}", each=5),
]

# `full` is a race of 100, `long` has 5,000 actions, and `won` was won, and is held.
AFTER_PLAY: Final = [
    Ask(None, "GET /api/races/{won}/notation/{regular}", keep="text"),
    Ask("regular", "POST /api/solutions",
        {"game": "freecell", "layout": "{text.layout}", "moves": "{text.moves}"}),
    Ask(None, "GET /api/races/{long}/notation/{regular}", keep="text"),
    Ask("regular", "POST /api/layouts", {"game": "freecell", "layout": "{text.layout}"}),
    Ask("crowd[0]", "POST /api/races/{full}/rematch", keep="rematch"),
    Ask("crowd[0]", "POST /api/races/{rematch.code}/announcements", {"text": "Once more"}),
    Ask("crowd[0]", "POST /api/races/{full}/reactions", {"reaction": "good_game"}),
    Ask("each", "POST /api/races/{won}/runs/{regular}", each=5),
    Ask("regular", "POST /api/races",
        {"from": {"code": "{long}", "player": "{regular}", "move": 4999}}),
    Ask("regular", "GET /api/races/{long}/review/{regular}/verdicts", keep="verdicts"),
    Ask("each", "POST /api/reports", {"player": "{crowd[599]}", "reason": "Rude"}, each=50),
    Ask("rival", "POST /api/reports", {"player": "{each}", "reason": "Rude"}, each=50),
    Ask("regular", "POST /api/moderation/blocklist", {"word": "zzyzx"}),
    Ask("regular", "POST /api/clubs/{club.id}/strikes",
        {"code": "{attempt.code}", "player": "{crowd[4]}"}),
    Ask("crowd[4]", "GET /api/me/messages", keep="inbox"),
    Ask("crowd[4]", "DELETE /api/me/messages/{inbox.messages[0].id}"),
    Ask("regular", "DELETE /api/clubs/{club.id}/strikes/{attempt.code}/{crowd[4]}"),
    Ask("regular", "GET /api/moderation/search?text={grinder}", keep="found"),
    Ask("regular", "POST /api/moderation/actions",
        {"case": "{found.cases[0].key}", "action": "ban"}, "line"),
    Ask("regular", "POST /api/moderation/log/{line.id}/undo", {}),
]

_FOR_NOBODY: Final = """
    /healthz  /readyz  /api/games  /api/openapi.json  /api/lobby  /api/daily  /api/privacy
    /api/daily/{game}/archive?before={day}&limit=100  /api/invitations/{club.invitation}
    /api/races/{code}  /api/races/{full}  /api/races/{full}/series  /api/races/{full}/qr
    /api/races/{full}/replay  /api/races/{long}/replay  /api/races/{long}/replay/{regular}
    /api/races/{won}/runs/{regular}  /api/races/{won}/review/{regular}
    /api/races/{long}/review/{regular}  /api/races/{long}/notation/{regular}
    /api/races/{full}/review/{each}  /api/players?name={name}  /api/tournaments
    /api/tournaments?status=finished  /api/tournaments/{cup.id}/qr
    /api/tournaments/{cup.id}/results.txt  /api/tournaments/{cup.id}/results.csv
"""
_FOR_REGULAR: Final = """
    /api/me/following  /api/me/club-handovers  /api/duels/{duel.code}  /api/watch-keys
    /api/races/{long}/analysis  /api/races/{won}/review/{regular}/solution?move=3
    /api/players/{regular}/versus/{rival}  /api/players/{regular}/matches?against={rival}
    /api/moderation/queue  /api/moderation/reports  /api/moderation/search?text={name}
    /api/moderation/cases?key={found.cases[0].key}  /api/moderation/log?player={anyone}
    /api/moderation/invitations  /api/moderation/invitations/{invitation.id}/players
    /api/moderation/health  /api/moderation/blocklist  /api/moderation/blocklist/check?name={name}
"""
_FOR_BOTH: Final = """
    /api/session  /api/me/presence  /api/me/races  /api/me/blocks  /api/me/club-removals
    /api/me/deals/{game}/{number}  /api/me/tournaments  /api/duels  /api/tournaments/{cup.id}
    /api/daily  /api/daily/{game}?date={day}  /api/daily/calendar?date={day}  /api/daily/recap
    /api/daily/freecell/distribution  /api/daily/{game}/distribution?date={day}
    /api/ladder/{game}?around={anyone}  /api/players?name={name}  /api/players/{anyone}/relation
    /api/clubs  /api/clubs/{club.id}  /api/clubs/{club.id}/events  /api/clubs/{club.id}/tournaments
    /api/events/{event.id}  /api/events/{event.id}/results  /api/events/{event.id}/results.csv
    /api/clubs/{club.id}/strikes
"""
_OF_OWN_GAMES: Final = "/api/me/races  /api/me/deals/freecell/{number}  /api/daily  /api/lobby"
_BOARDS: Final = [
    "daily/freecell/leaderboard", "leaderboards/{game}/{period}", "leaderboards/overall/{period}"
]
_VIEWS: Final = [
    "limit=100", "offset={offset}", "around={anyone}", "claimed=true", "following=true",
    "date={day}",
]
_OF_A_PLAYER: Final = [
    "", "/results?limit=100", "/results?game={game}", "/stats", "/versus/{anyone}", "/matches",
    "/ratings/{game}", "/progress/{game}", "/podiums",
]
READS: Final = [
    *(Ask(None, f"GET {path}") for path in _FOR_NOBODY.split()),
    *(Ask("regular", f"GET {path}") for path in (_FOR_REGULAR + _FOR_BOTH).split()),
    *(Ask("anyone", f"GET {path}") for path in _FOR_BOTH.split()),
    *(Ask("regular", f"GET /api/{board}?{view}") for board in _BOARDS for view in _VIEWS),
    *(Ask("anyone", f"GET /api/{board}") for board in _BOARDS),
    *(Ask("anyone", f"GET /api/clubs/{{club.id}}/{board}") for board in _BOARDS),
    *(Ask("anyone", f"GET /api/players/{player}{part}")
      for player in ("{regular}", "{grinder}", "{anyone}") for part in _OF_A_PLAYER),
    Ask("crowd[4]", "GET /api/races/{attempt.code}/event"),
    *(Ask("grinder", f"GET {path}") for path in _OF_OWN_GAMES.split()),
    Ask("anyone", "GET /api/me/export"),
    Ask("regular", "GET /api/me/export", each=1),
    Ask("grinder", "GET /api/me/export", each=1),
]

ENDINGS: Final = [
    Ask("regular", "POST /api/tournaments/{cup.id}/pause"),
    Ask("regular", "POST /api/tournaments/{cup.id}/resume"),
    Ask("regular", "POST /api/tournaments/{cup.id}/rulings",
        {"code": "{tie}", "player": "{tie_winner}", "verdict": "strike"}),
    Ask("regular", "DELETE /api/tournaments/{cup.id}/rulings/{tie}/{tie_winner}"),
    Ask("regular", "POST /api/tournaments/{cup.id}/rulings",
        {"code": "{tie}", "player": "{tie_winner}", "verdict": "release"}),
    Ask("regular", "POST /api/tournaments/{cup.id}/cancel"),
    Ask("regular", "DELETE /api/tournaments/{weekly.id}/entries/{crowd[9]}"),
    Ask("each", "DELETE /api/tournaments/{weekly.id}/entries", each=5),
    Ask("regular", "DELETE /api/tournaments/{weekly.id}/repeat"),
    Ask("regular", "DELETE /api/watch-keys/{secret.id}"),
    Ask("grinder", "DELETE /api/me/following/{each}", each=5),
    Ask("rival", "DELETE /api/me/blocks/{each}", each=5),
    Ask("regular", "POST /api/events/{event.id}/close"),
    Ask("regular", "DELETE /api/events/{event.id}"),
    Ask("regular", "DELETE /api/clubs/{club.id}/members/{each}", each=5),
    Ask("each", "DELETE /api/me/club-removals/{club.id}", each=5),
    Ask("regular", "DELETE /api/clubs/{club.id}"),
]
LAST: Final = [
    Ask("newcomer.id", "POST /api/me/delete", {}),
    Ask("grinder", "POST /api/me/delete", {}),
    Ask("rival", "DELETE /api/session"),
]
# fmt: on
