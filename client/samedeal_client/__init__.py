"""This is the reference client, an async library that knows the protocol and no rules.

`Client` makes the HTTP requests, and `Client.connect` gives a `Connection` to one race.
"""

from samedeal_client.actions import Action, Draw, Move, Restart, Undo
from samedeal_client.client import Client
from samedeal_client.connection import Connection
from samedeal_client.errors import (
    ActionRefused,
    ApiError,
    BadAddress,
    ClientError,
    Closed,
    LetDown,
    Replaced,
    SignedOut,
    Unreachable,
)
from samedeal_client.links import parse_link
from samedeal_client.matchmaking import QueueListener
from samedeal_client.models import Board, Deal, Game, Guest, HouseRules, Race, Standing
from samedeal_client.tournaments import Tournament

__all__ = [
    "Action",
    "ActionRefused",
    "ApiError",
    "BadAddress",
    "Board",
    "Client",
    "ClientError",
    "Closed",
    "Connection",
    "Deal",
    "Draw",
    "Game",
    "Guest",
    "HouseRules",
    "LetDown",
    "Move",
    "QueueListener",
    "Race",
    "Replaced",
    "Restart",
    "SignedOut",
    "Standing",
    "Tournament",
    "Undo",
    "Unreachable",
    "parse_link",
]
