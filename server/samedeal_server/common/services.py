"""The long-lived objects of a running server, each found by its type.

A route or a feature's `start` function names what it needs in its signature, and is given only
that.
"""

from collections.abc import Mapping
from typing import Any, TypeVar, cast

T = TypeVar("T")


class Services:
    def __init__(self, *services: object) -> None:
        self._by_type: dict[type, object] = {type(service): service for service in services}

    def add(self, service: T, type_: type[T] | None = None) -> T:
        """Registers a service under its own class, or under `type_`, and returns it."""
        self._by_type[type_ or type(service)] = service
        return service

    def __getitem__(self, type_: type[T]) -> T:
        if type_ not in self._by_type:
            raise LookupError(f"there is no {type_.__name__}; mount the feature that provides it")
        return cast(T, self._by_type[type_])

    def arguments(self, parameters: Mapping[str, Any]) -> dict[str, object]:
        """Returns a service for each of a function's annotated parameters."""
        return {name: self[type_] for name, type_ in parameters.items() if name != "return"}
