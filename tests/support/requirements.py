"""What pip would install on another platform."""

from packaging.requirements import Requirement

from tests.support.programs import CHECKOUT


def wanted_on(system, machine, requirements):
    platform = {"sys_platform": system, "platform_machine": machine}
    return [each for each in requirements if not each.marker or each.marker.evaluate(platform)]


def locked_for(system, machine):
    lines = (CHECKOUT / "requirements.txt").read_text().splitlines()
    locked = [Requirement(line.partition("#")[0]) for line in lines if not line.startswith("#")]
    return wanted_on(system, machine, locked)
