"""The query parameters that routes with long lists share."""

from typing import Annotated, Final, TypeAlias

from msgspec import Meta, Struct

MAX_PAGE_SIZE: Final = 100
Limit: TypeAlias = Annotated[int, Meta(ge=1, le=MAX_PAGE_SIZE)]


class NewestQuery(Struct):
    before: Annotated[int, Meta(ge=0, le=2**63 - 1)] | None = None
    limit: Limit = 20
