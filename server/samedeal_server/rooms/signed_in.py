"""This node's sockets by the player and token that opened them, so that a sign-out closes them."""

from collections.abc import Iterator
from contextlib import contextmanager

from samedeal_server.rooms.audience import SIGNED_OUT, Connection
from samedeal_server.web.tokens import hashed


class SignedInSockets:
    def __init__(self) -> None:
        self.sign_outs = 0
        """A handshake during which this changes must check its token again."""
        self._by_player: dict[str, dict[Connection, str]] = {}

    @contextmanager
    def holding(self, connection: Connection, player_id: str, token: str) -> Iterator[None]:
        own = self._by_player.setdefault(player_id, {})
        own[connection] = hashed(token)
        try:
            yield
        finally:
            del own[connection]
            if not own:
                del self._by_player[player_id]

    def sign_out(self, player_id: str, token_hash: str | None = None) -> None:
        """Closes that token's sockets, or all of the player's."""
        self.sign_outs += 1
        for connection, opened_with in list(self._by_player.get(player_id, {}).items()):
            if token_hash in (None, opened_with):
                connection.close(SIGNED_OUT)
