"""Mounts the `moderation` feature on the server."""

from typing import Final

from samedeal_server.features.feature import Feature
from samedeal_server.features.moderation.cli import player_commands, result_commands

FEATURE: Final = Feature(commands=[player_commands, result_commands])
