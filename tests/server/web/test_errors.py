import json
from typing import get_args

from samedeal_server.common.errors import ApiError, ErrorCode
from samedeal_server.web.errors import answer_errors


async def test_a_route_may_raise_any_code():
    async def refuse(code):
        raise ApiError(code, "no")

    for code in get_args(ErrorCode):
        answer = await answer_errors(code, refuse)
        assert answer.status >= 400
        assert json.loads(answer.body) == {"code": code, "message": "no"}
