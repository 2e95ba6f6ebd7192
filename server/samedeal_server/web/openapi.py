"""Builds the OpenAPI document and the sockets' JSON Schemas from the types on the wire."""

import inspect
import re
from collections.abc import Sequence
from functools import cached_property
from http import HTTPStatus
from typing import Any, Final, TypeAlias

import msgspec
from aiohttp import web

from samedeal_engine.rules import GAMES
from samedeal_server.settings import VERSION
from samedeal_server.web.callers import COOKIE, PLAYER_HEADER
from samedeal_server.web.endpoints import Endpoint, Routes
from samedeal_server.web.errors import ErrorBody

Json: TypeAlias = dict[str, Any]

_JSON: Final = "application/json"
_OPENAPI: Final = "/api/openapi.json"
_ABOUT: Final = (
    "Race other people on the same solitaire deal. A race is played on the websocket `/ws/{code}`, "
    "whose messages `/api/schemas/from-client.json` and `/api/schemas/from-server.json` describe. "
    f"Any request may name the player that it is meant for, in the header `{PLAYER_HEADER}`."
)
_SIGN_INS: Final = {
    "token": {"type": "http", "scheme": "bearer"},
    "cookie": {"type": "apiKey", "in": "cookie", "name": COOKIE},
}


class Descriptions:
    """Serves the documents, which are built when first asked for."""

    def __init__(self, mounted: Sequence[Routes], public_url: str | None) -> None:
        self._endpoints = [endpoint for routes in mounted for endpoint in routes.endpoints]
        self._frames = {
            f"/api/schemas/{name}.json": described
            for routes in mounted
            for name, described in routes.frames.items()
        }
        self._public_url = public_url

    def routes(self) -> list[web.RouteDef]:
        return [web.get(path, self._answer) for path in (_OPENAPI, *self._frames)]

    async def _answer(self, request: web.Request) -> web.Response:
        return web.Response(body=self.documents[request.path], content_type=_JSON)

    @cached_property
    def documents(self) -> dict[str, bytes]:
        documents = {path: _json_schema(*frames) for path, frames in self._frames.items()}
        documents[_OPENAPI] = _openapi(self._endpoints, self._public_url)
        return {path: msgspec.json.encode(document) for path, document in documents.items()}


class _Schemas:
    """Holds the schema of every type that the endpoints take or return."""

    def __init__(self, endpoints: Sequence[Endpoint]) -> None:
        types = [ErrorBody]
        types += [e.types[n] for e in endpoints for n in ("body", "return") if n in e.types]
        types += [field.type for e in endpoints for field in _query_fields(e)]
        schemas, self.components = msgspec.json.schema_components(
            types, ref_template="#/components/schemas/{name}"
        )
        bodies = [e.types["body"] for e in endpoints if "body" in e.types]
        for name in msgspec.json.schema_components(bodies)[1]:
            self.components[name]["additionalProperties"] = False
        self._by_type = dict(zip(types, schemas, strict=True))

    def content(self, type_: Any) -> Json:
        return {_JSON: {"schema": self._by_type[type_]}}

    def in_query(self, type_: Any) -> Json:
        """Returns the type's schema without null, since a query omits the parameter instead."""
        schema = self._by_type[type_]
        choices = [choice for choice in schema.get("anyOf", [schema]) if choice != {"type": "null"}]
        return choices[0] if len(choices) == 1 else {"anyOf": choices}


def _json_schema(title: str, type_: Any) -> Json:
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, "title": title, **msgspec.json.schema(type_)}


def _openapi(endpoints: Sequence[Endpoint], public_url: str | None) -> Json:
    schemas = _Schemas(endpoints)
    paths: dict[str, Json] = {}
    for endpoint in endpoints:
        operations = paths.setdefault(endpoint.path, {})
        operations[endpoint.method.lower()] = _operation(endpoint, schemas)
    error = {"description": "`message` is fit to show", "content": schemas.content(ErrorBody)}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Samedeal", "version": VERSION, "description": _ABOUT},
        "servers": [{"url": public_url.rstrip("/") if public_url else "/"}],
        "paths": paths,
        "components": {
            "schemas": schemas.components,
            "responses": {"Error": error},
            "securitySchemes": _SIGN_INS,
        },
    }


def _operation(endpoint: Endpoint, schemas: _Schemas) -> Json:
    types = endpoint.types
    operation: Json = {
        "operationId": endpoint.handler.__name__,
        "tags": [endpoint.tag],
        "description": inspect.getdoc(endpoint.handler) or "",
        "parameters": _parameters(endpoint, schemas),
        "responses": _responses(endpoint, schemas),
    }
    if "body" in types:
        operation["requestBody"] = {"required": True, "content": schemas.content(types["body"])}
    if types.keys() & {"player", "moderator", "viewer", "race"}:
        nobody: list[Json] = [] if types.keys() & {"player", "moderator"} else [{}]
        roles = ["moderator"] if "moderator" in types else []
        operation["security"] = [{name: roles} for name in _SIGN_INS] + nobody
    return operation


def _parameters(endpoint: Endpoint, schemas: _Schemas) -> list[Json]:
    parameters = []
    for name in re.findall(r"\{(\w+)\}", endpoint.path):
        schema = {"type": "string", "enum": list(GAMES)} if name == "game" else {"type": "string"}
        parameters.append({"name": name, "in": "path", "required": True, "schema": schema})
    for field in _query_fields(endpoint):
        schema = schemas.in_query(field.type)
        if field.default not in (None, msgspec.NODEFAULT):
            schema = schema | {"default": field.default}
        parameters.append(
            {"name": field.encode_name, "in": "query", "required": field.required, "schema": schema}
        )
    return parameters


def _responses(endpoint: Endpoint, schemas: _Schemas) -> Json:
    content: Json = {endpoint.content_type: {}}
    if endpoint.content_type == _JSON:
        content = schemas.content(endpoint.types["return"])
    successes = {
        str(status): {"description": HTTPStatus(status).phrase, "content": content}
        for status in endpoint.statuses
    }
    return successes | {kind: {"$ref": "#/components/responses/Error"} for kind in ("4XX", "5XX")}


def _query_fields(endpoint: Endpoint) -> Sequence[msgspec.structs.FieldInfo]:
    return msgspec.structs.fields(endpoint.types["query"]) if "query" in endpoint.types else ()
