"""Mounts the `statistics` feature on the server."""

from typing import Final

from samedeal_server.features.feature import Feature

FEATURE: Final = Feature()
