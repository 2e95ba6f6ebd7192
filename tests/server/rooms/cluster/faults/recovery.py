"""How long a node's rooms stood still when it went away."""

from dataclasses import dataclass

from samedeal_server.race.record import unpack_record


@dataclass(frozen=True)
class Recovery:
    seconds: float
    """From the fault until the last of a room's players had an action acknowledged again."""
    charged: float
    """The most race time, in the journals, between a player's actions on either side of it."""


def recoveries(blow, seats):
    """One for each room that the victim owned, and in which play went on."""
    for code in blow.codes:
        waits, charges = [], []
        for game in blow.bots.games:
            if game.code == code and (comeback := game.comeback(blow.struck_at)):
                before, after = comeback
                record = seats[code, game.player].record
                times = [0, *(entry.at_ms for entry in unpack_record(record))]
                waits.append(after.at - blow.struck_at)
                charges.append((times[after.seq] - times[before.seq]) / 1000)
        if waits:
            yield Recovery(max(waits), max(charges))
